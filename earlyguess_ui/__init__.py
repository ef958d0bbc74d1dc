"""What the pages share: the catalogue, charts, controls and the typing box."""

from .memory import return_freed_memory

return_freed_memory()
