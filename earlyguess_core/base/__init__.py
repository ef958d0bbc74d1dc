"""What every part needs: ragged arrays, compiled loops, checked inputs, progress and workers."""
