"""Photos as people bring them, read into 8-bit BGR arrays."""

import io
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from onboard.support.errors import InputError
from onboard.support.files import read_bytes, write_bytes

Image = NDArray[np.uint8]

MAX_IMAGE_BYTES = 125_000_000
MAX_IMAGE_PIXELS = 20_000_000
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
_FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "PPM")
_SAVE_AGAIN = "Save the photo again as PNG or JPEG."


def read_image(path: Path | str) -> Image:
    """Return a photo upright and in BGR, whether it is grey, has alpha or has 16 bits."""
    return decode_image(read_bytes(Path(path), MAX_IMAGE_BYTES), path)


def decode_image(data: bytes, source: object) -> Image:
    too_large = InputError(source, f"has over {MAX_IMAGE_PIXELS // 10**6} million pixels", "Use the camera's own size.")
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(io.BytesIO(data), formats=_FORMATS) as photo:
            if photo.width * photo.height > MAX_IMAGE_PIXELS:
                raise too_large
            return _to_bgr(ImageOps.exif_transpose(photo))
    except Pillow.DecompressionBombError:
        raise too_large from None
    except MemoryError:
        raise InputError(source, "is too large for this machine's free memory", "Use the camera's own size.") from None
    except UnidentifiedImageError:
        raise InputError(source, "is not a PNG, JPEG, BMP, TIFF, WebP or PPM picture", _SAVE_AGAIN) from None
    except (OSError, ValueError, SyntaxError, TypeError) as error:
        raise InputError(source, f"is a damaged picture ({error})", _SAVE_AGAIN) from None


def _to_bgr(photo: Pillow.Image) -> Image:
    if photo.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        photo = Pillow.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    return np.asarray(cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)


def list_images(folder: Path | str) -> list[Path]:
    """Return a folder's pictures with frame10 after frame9, leaving out hidden and other files."""
    try:
        paths = [path for path in Path(folder).iterdir() if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file()]
    except OSError as error:
        raise InputError(folder, f"cannot be listed ({error.strerror})", "Check the path.") from None
    pictures = sorted((path for path in paths if not path.name.startswith(".")), key=_natural_order)
    if not pictures:
        raise InputError(folder, "holds no pictures", f"Put some there, ending in {', '.join(IMAGE_SUFFIXES)}.")
    return pictures


def list_photos(paths: Iterable[Path]) -> list[Path]:
    """Return the photos that were named, with each folder's pictures in its place."""
    return [photo for path in paths for photo in (list_images(path) if path.is_dir() else [path])]


def _natural_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def size_of(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def check_image_name(path: Path) -> None:
    if path.suffix.lower() not in set(IMAGE_SUFFIXES) - {".pgm"}:
        raise InputError(path, "does not name a format for a colour picture", "End the name in .png or .jpg.")


def write_image(path: Path | str, image: Image) -> None:
    """Write a picture atomically, in the format that its name ends in."""
    path = Path(path)
    check_image_name(path)
    encoded, data = cv2.imencode(path.suffix.lower(), image)
    if not encoded:
        raise InputError(path, "names a format that cannot hold this picture", "End the name in .png.")
    write_bytes(path, data.tobytes())
