"""What the RealSense SDK records: ROS 1 .bag files, and ROS 2 .db3 files."""

from motorium.plugins.rplusx.recordings.realsense.reader import RealSense

__all__ = ["RealSense"]
