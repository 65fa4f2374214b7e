"""Writers of the cameras' own formats. Frames are arrays of whole numbers, top row first, with a
last axis of red, green and blue for colour."""

import struct

import numpy as np


def packed(picture, bits):
    """The samples as a stream of bits, highest first."""
    planes = (picture.astype(np.uint16).ravel()[:, None] >> np.arange(bits)[::-1]) & 1
    return np.packbits(planes.astype(np.uint8)).tobytes()


def stored(picture, bits):
    return packed(picture, bits) if bits % 8 else picture.astype(f"<u{bits // 8}").tobytes()


def mosaic(frames, tile):
    """What a sensor whose 2 x 2 filters are `tile`, such as gbrg, records of colour frames."""
    rows, columns = np.mgrid[: frames.shape[1], : frames.shape[2]]
    channels = np.array(["rgb".index(letter) for letter in tile])[rows % 2 * 2 + columns % 2]
    return frames[:, rows, columns, channels]


def cine_picture(picture, bits):
    if bits % 8:
        return packed(picture, bits)
    rows = [stored(row[:, ::-1] if row.ndim == 2 else row, bits) for row in picture[::-1]]
    return b"".join(row + bytes(-len(row) % 4) for row in rows)


def write_cine(path, frames, bits, rate, seconds=None, filters=0, turn=(0, 0, 0), notes=()):
    """`turn` is mirror, flip and degrees anticlockwise. Frames in `notes` get an annotation."""
    count, height, width = frames.shape[:3]
    setup = bytearray(5692)
    struct.pack_into("<2sH", setup, 140, b"ST", len(setup))
    struct.pack_into("<IIII", setup, 756, turn[0], turn[1], 0, rate)
    struct.pack_into("<I", setup, 808, filters)
    struct.pack_into("<i", setup, 884, turn[2])
    if seconds is not None:
        times = [round((1_600_000_000 << 32) + round(t * 2**32)) for t in seconds]
        setup += struct.pack(f"<IHH{count}Q", 8 + 8 * count, 1002, 0, *times)
    table = 84 + len(setup)
    pixel_bits = 16 if bits % 8 else bits * (3 if frames.ndim == 4 else 1)
    kind = 2 if filters else 0
    with open(path, "wb") as file:
        file.write(
            struct.pack("<2sHHH4xI4xIIII8x", b"CI", 44, kind, 1, count, count, 44, 84, table)
        )
        packing = {10: 256, 12: 1024}.get(bits, 0)
        file.write(struct.pack("<IiiHHI20x", 40, width, height, 1, pixel_bits, packing))
        file.write(setup + bytes(8 * count))
        starts = []
        for index, picture in enumerate(frames):
            starts.append(file.tell())
            data, note = cine_picture(picture, bits), b"a note.." * (index in notes)
            file.write(
                struct.pack("<I", 8 + len(note)) + note + struct.pack("<I", len(data)) + data
            )
        file.seek(table)
        file.write(struct.pack(f"<{count}q", *starts))
    return path


def write_norpix(path, frames, bits, seconds, version=5, kind=100):
    count, height, width = frames.shape[:3]
    pictures = [stored(each[..., ::-1] if kind == 200 else each, bits) for each in frames]
    size, pixel_bits = len(pictures[0]), bits * (3 if frames.ndim == 4 else 1)
    block = -(-(size + 8) // 512) * 512
    header = bytearray(8192 if version >= 5 else 1024)
    struct.pack_into("<I24sii", header, 0, 0xFEED, "Norpix seq".encode("utf-16le"), version, 1024)
    fields = [width, height, pixel_bits, bits, size, kind, count, 0, block]
    struct.pack_into("<9Id", header, 548, *fields, 10.0)
    with open(path, "wb") as file:
        file.write(header)
        for picture, time in zip(pictures, seconds):
            whole, micro = divmod(round((time + 0.95) * 1e6), 10**6)
            stamp = struct.pack("<IHH", 1_600_000_000 + whole, micro // 1000, micro % 1000)
            file.write((picture + stamp[: 8 if version >= 5 else 6]).ljust(block, b"\0"))
    return path


def write_photron(path, frames, bits, rate, step=1, colour_type=None):
    """`path` ends in .cih or .cihx, and gets its .mraw beside it."""
    count, height, width = frames.shape[:3]
    colour_type = colour_type or ("Color" if frames.ndim == 4 else "Mono")
    pixel_bits = bits * (3 if frames.ndim == 4 else 1)
    path.with_suffix(".mraw").write_bytes(b"".join(stored(picture, bits) for picture in frames))
    lines = (
        f"#Camera Information Header\r\nRecord Rate(fps) : {rate}\r\nTotal Frame : {count}\r\n"
        f"Original Total Frame : {count * step + 7}\r\nSave Step : {step}\r\n"
        f"Image Width : {width}\r\nImage Height : {height}\r\nColor Type : {colour_type}\r\n"
        f"Color Bit : {pixel_bits}\r\nFile Format : MRaw\r\nComment Text : 手\r\n\r\n"
    )
    xml = (
        "!!! This file can not be edited. !!!\0\0\0<?xml version='1.0'?>\n<cih>\n"
        "<deviceInfo><recordRate>1</recordRate></deviceInfo><comment>手</comment>"
        f"<imageDataInfo><resolution><width>{width}</width><height>{height}</height></resolution>"
        f"<colorInfo><type>{colour_type}</type><bit>{pixel_bits}</bit></colorInfo></imageDataInfo>"
        f"<frameInfo><totalFrame>{count}</totalFrame><skipFrame>{step}</skipFrame></frameInfo>"
        f"<recordInfo><recordRate>{rate}</recordRate></recordInfo>\n</cih>\0\1"
    )
    path.write_bytes((xml if path.suffix == ".cihx" else lines).encode("shift_jis"))
    return path
