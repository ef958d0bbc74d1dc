"""What the pages share: the catalogue, charts, controls and the typing box."""

from .memory import keep_uploads_off_the_disk, return_freed_memory

return_freed_memory()
keep_uploads_off_the_disk()
