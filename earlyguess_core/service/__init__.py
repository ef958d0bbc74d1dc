"""``earlyguess serve``: the guessers over HTTP and WebSocket. docs/service.md is its manual."""
