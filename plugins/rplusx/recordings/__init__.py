"""Videos and RGB-D recordings, as cameras and phones save them."""

from motorium.plugins.rplusx.recordings.formats import find_recordings, open_recording
from motorium.plugins.rplusx.recordings.recording import Recording

__all__ = ["Recording", "find_recordings", "open_recording"]
