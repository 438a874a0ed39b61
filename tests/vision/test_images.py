import contextlib
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from onboard.images import decode_image, list_images, read_image, write_image
from onboard.support.errors import InputError

PHOTO = np.random.default_rng(0).integers(0, 256, (12, 20, 3), np.uint8)
GREY = PHOTO[..., 0]


@pytest.mark.parametrize("suffix", [".png", ".TIF"])
@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (PHOTO, PHOTO),
        (np.dstack([PHOTO, np.full_like(GREY, 255)]), PHOTO),
        (PHOTO.astype(np.uint16) * 257, PHOTO),
        (GREY, np.dstack([GREY] * 3)),
        (GREY.astype(np.uint16) * 257, np.dstack([GREY] * 3)),
    ],
    ids=["colour", "alpha", "16-bit", "grey", "16-bit grey"],
)
def test_every_kind_of_photo_becomes_bgr(tmp_path, stored, expected, suffix):
    path = tmp_path / f"équipe 写真{suffix}"
    path.write_bytes(cv2.imencode(suffix.lower(), stored)[1].tobytes())
    photo = read_image(path)
    assert photo.dtype == np.uint8
    assert np.array_equal(photo, expected)


def test_a_rotated_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PHOTO[..., ::-1])).save(tmp_path / "phone.png", exif=exif)
    assert np.array_equal(read_image(tmp_path / "phone.png"), PHOTO)


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    data = bytearray(cv2.imencode(".png", PHOTO)[1])
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match="million pixels"):
        decode_image(bytes(data), "huge.png")


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tif", ".webp", ".ppm"])
def test_damaged_pictures_get_a_message(suffix):
    data, rng = cv2.imencode(suffix, PHOTO)[1].ravel(), np.random.default_rng(0)
    for length in (0, 10, len(data) // 2):
        with pytest.raises(InputError, match=r"^cut: "):
            decode_image(data[:length].tobytes(), "cut")
    for _ in range(150):
        damaged = data.copy()
        damaged[rng.integers(0, len(data), 3) % rng.choice([60, len(data)])] = rng.integers(0, 256, 3)
        with contextlib.suppress(InputError):
            assert decode_image(damaged.tobytes(), "damaged").shape[2] == 3


def test_a_folder_is_listed_in_natural_order_without_strays(tmp_path):
    with pytest.raises(InputError, match="no pictures"):
        list_images(tmp_path)
    for name in ("frame10.png", "Frame9.JPG", "frame1.png", "._frame1.png", "Thumbs.db", "notes.txt", "7.png"):
        (tmp_path / name).touch()
    (tmp_path / "old.png").mkdir()
    assert [path.name for path in list_images(tmp_path)] == ["7.png", "frame1.png", "Frame9.JPG", "frame10.png"]


def test_writing_goes_by_the_name_and_spares_other_files(tmp_path):
    write_image(tmp_path / "new/é.PNG", PHOTO)
    assert np.array_equal(read_image(tmp_path / "new/é.PNG"), PHOTO)
    (tmp_path / "robot.toml").write_text("kept")
    with pytest.raises(InputError, match="format"):
        write_image(tmp_path / "robot.toml", PHOTO)
    assert (tmp_path / "robot.toml").read_text() == "kept"
