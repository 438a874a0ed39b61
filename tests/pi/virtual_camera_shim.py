"""The three things that picamera2 wants from a Pi and a chroot lacks: a display, a DMA heap and a raw stream."""

import mmap
import os
import sys
from contextlib import nullcontext
from unittest.mock import MagicMock


def install():
    sys.modules.update(kms=MagicMock(), pykms=MagicMock())
    import libcamera
    from picamera2 import picamera2
    from picamera2.allocators.allocator import Allocator

    class PlainMemory(Allocator):
        def __init__(self):
            self.by_stream, self.mapped_buffers = {}, {}

        def allocate(self, configuration, use_case):
            for stream in configuration:
                self.by_stream[stream.stream] = [self._new_buffer(stream) for _ in range(stream.buffer_count)]

        def buffers(self, stream):
            return self.by_stream[stream]

        def sync(self, allocator, buffer, write):
            return Unguarded(self.mapped_buffers[buffer])

        def _new_buffer(self, stream):
            descriptor = os.memfd_create("virtual-camera")
            os.ftruncate(descriptor, stream.frame_size)
            luma = stream.stride * stream.size.height
            lengths = [luma, luma // 2] if str(stream.pixel_format) == "NV12" else [luma]
            planes = [libcamera.FrameBuffer.Plane() for _ in lengths]
            for index, plane in enumerate(planes):
                plane.fd, plane.offset, plane.length = descriptor, sum(lengths[:index]), lengths[index]
            buffer = libcamera.FrameBuffer(planes)
            self.mapped_buffers[buffer] = mmap.mmap(descriptor, stream.frame_size)
            os.close(descriptor)
            return buffer

    picamera2.DmaAllocator = PlainMemory
    picamera2.Picamera2._get_raw_modes = lambda camera: [{"format": "NV12", "size": (640, 480)}]


class Unguarded(nullcontext):
    """Plain memory needs no cache synchronisation."""
