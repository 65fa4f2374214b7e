"""Measures decoded frames, by methods that share nothing with the renderer, against the truth."""

import subprocess

import numpy as np
import pytest
from program import handtrace
from scipy import ndimage, optimize, special

CLEAN = ["--noise=0", "--compression=0"]


class Clip:
    def __init__(self, folder, *options, plane="y"):
        one = ["--participants=1", "--trials=1", "--fps=23"]
        handtrace("simulate", "-o", folder, *one, *options)
        decode = ["ffmpeg", "-v", "error", "-i", folder / "p01_t01.mp4", "-f", "rawvideo"]
        decode += ["-vf", f"extractplanes={plane}", "-"]
        pixels = subprocess.run(decode, check=True, capture_output=True).stdout
        truth = np.genfromtxt(folder / "p01_t01.truth.csv", delimiter=",", names=True)
        self.planted = np.genfromtxt(folder / "planted.csv", delimiter=",", names=True)
        self.points = truth["x"] + 1j * truth["y"]
        self.visible = truth["visible"] == 1
        shape = (600, 800) if plane == "y" else (300, 400)
        self.frames = np.frombuffer(pixels, np.uint8).reshape(len(truth), *shape).astype(float)

    def gain(self, index):
        return np.median(self.frames[index, ::4, ::4] / self.frames[0, ::4, ::4])

    def moved(self):
        """The frames in which the first frame shows what is behind the fingertip."""
        indices = np.flatnonzero(abs(self.points - self.points[0]) > 70)
        assert len(indices) >= 8
        return indices


def at(frame, places):
    return ndimage.map_coordinates(frame, [np.imag(places), np.real(places)], order=1)


def fit_fingertip(frame, behind, guess):
    """The centre of the round end of a shaded, blurred rod, and the rod's direction and radius."""
    rows, columns = np.mgrid[-20:21, -20:21]
    rows, columns = rows + round(guess.imag), columns + round(guess.real)
    pixels, behind = (columns + 1j * rows).ravel(), behind[rows, columns].ravel()
    change = frame[rows, columns].ravel() - behind

    def residuals(values):
        x, y, angle, radius, taper, sigma = values
        local = (pixels - x - 1j * y) * np.exp(-1j * angle)
        along = np.maximum(local.real, 0)
        out = (local - along) / (radius + taper * along)
        cover = special.ndtr((1 - abs(out)) * (radius + taper * along) / sigma)
        skin = cover[:, None] * np.c_[np.ones(len(out)), out.real, out.imag, abs(out) ** 2]
        target = change + cover * behind
        return skin @ np.linalg.lstsq(skin, target, rcond=None)[0] - target

    angle = np.angle(np.sum(abs(change) * (pixels - guess)))
    start = [round(guess.real) + 1, round(guess.imag) - 1, angle, 11, 0, 1]
    x, y, angle, radius, *_ = optimize.least_squares(residuals, start, method="lm").x
    return x + 1j * y, angle, radius


def fit_clip(clip):
    fits = [
        fit_fingertip(clip.frames[i], clip.frames[0] * clip.gain(i), clip.points[i])
        for i in clip.moved()
    ]
    return map(np.array, zip(*fits))


@pytest.mark.parametrize(
    "seed, hazards", [(1, "none"), (2, "none"), (3, "turning"), (4, "flicker")]
)
def test_the_true_point_is_the_centre_of_the_fingertip(tmp_path, seed, hazards):
    clip = Clip(tmp_path, *CLEAN, "--texture=0", "--seed", seed, "--hazards", hazards)
    centres, _, radii = fit_clip(clip)
    assert abs(centres - clip.points[clip.moved()]).max() < 0.02
    assert radii[-1] == pytest.approx(clip.planted["finger_radius"] * clip.planted["growth"], 0.01)


def test_the_texture_turns_and_grows_with_the_finger(tmp_path):
    options = [*CLEAN, "--hazards=turning"]
    smooth = Clip(tmp_path, *options, "--texture=0")
    mottled = Clip(tmp_path, *options, "--texture=2")
    _, angles, radii = fit_clip(smooth)
    assert np.ptp(np.degrees(np.unwrap(angles))) > 25 and radii.max() / radii.min() > 1.08
    grid = np.add.outer(np.linspace(0, 2, 30), 1j * np.linspace(-0.6, 0.6, 15)).ravel()
    patches = [
        at(mottled.frames[i] - smooth.frames[i], smooth.points[i] + grid * r * np.exp(1j * angle))
        for i, angle, r in zip(smooth.moved(), angles, radii)
    ]
    assert np.std(patches[0]) > 2 and np.corrcoef(patches).min() > 0.97


def test_the_truth_follows_a_shaking_camera(tmp_path):
    steady = Clip(tmp_path, *CLEAN)
    shaken = Clip(tmp_path, *CLEAN, "--hazards=shake")
    assert abs(shaken.points - steady.points).max() > 3
    grid = np.add.outer(np.arange(-16, 17), 1j * np.arange(-16, 17)).ravel()
    for i in range(0, len(steady.points), 3):
        wanted = at(steady.frames[i], steady.points[i] + grid)

        def residuals(values, i=i, wanted=wanted):
            places = shaken.points[i] + complex(*values[:2]) + grid * np.exp(1j * values[2])
            return at(shaken.frames[i], places) - wanted

        assert np.hypot(*optimize.least_squares(residuals, [0.5, -0.5, 0]).x[:2]) < 0.05


@pytest.mark.parametrize("hazard", ["occluder", "leaving"])
def test_visible_says_whether_the_fingertip_shows(tmp_path, hazard):
    smooth, mottled = (
        Clip(tmp_path, *CLEAN, "--fps=60", "--hazards", hazard, "--texture", texture)
        for texture in (0, 3)
    )
    assert smooth.visible[0] and smooth.visible[-1] and not smooth.visible.all()
    near = np.array([0, 2j, -2j, 4j, -4j] if hazard == "occluder" else [0, 2, -2, 4, -4])
    shows = [
        abs(at(first - second, point + near)).max() > 0
        for first, second, point in zip(smooth.frames, mottled.frames, smooth.points)
    ]
    assert shows == list(smooth.visible)


@pytest.fixture(scope="module", name="plain")
def plain_clip(tmp_path_factory):
    return Clip(tmp_path_factory.mktemp("plain"), *CLEAN)


@pytest.mark.parametrize("hazard", ["clutter", "shadow", "second-hand"])
def test_distractions_come_near_but_leave_the_fingertip_as_it_was(tmp_path, plain, hazard):
    clip = Clip(tmp_path, *CLEAN, "--hazards", hazard)
    assert (clip.points == plain.points).all()
    change = clip.frames - plain.frames
    pairs = list(zip(change, clip.points))
    assert not any(at(frame, [point]) for frame, point in pairs)
    ring = 35 * np.exp(1j * np.arange(0, 6.3, 0.1))
    assert max(abs(at(frame, point + ring)).max() for frame, point in pairs) > 15
    assert hazard != "shadow" or change.max() == 0


def test_flicker_is_mild_unless_asked_for(tmp_path, plain):
    strong = Clip(tmp_path, *CLEAN, "--hazards=flicker")
    assert 0 < np.ptp([plain.gain(i) for i in range(len(plain.frames))]) < 0.05
    assert np.ptp([strong.gain(i) for i in range(len(strong.frames))]) > 0.25


def test_blur_smears_only_what_moves(tmp_path, plain):
    blurred = Clip(tmp_path, *CLEAN, "--hazards=blur")
    fastest = np.argmax(abs(np.gradient(plain.points)))
    assert (blurred.frames[0] == plain.frames[0]).all()
    sharp, smeared = (clip.frames[fastest] for clip in (plain, blurred))
    assert abs(smeared - sharp).max() > 20
    assert smeared.mean() == pytest.approx(sharp.mean(), rel=0.01)


def test_noise_has_the_stated_size_and_is_new_in_each_frame(tmp_path, plain):
    noise = Clip(tmp_path, "--compression=0", "--noise=3").frames[:2] - plain.frames[:2]
    assert noise.std() == pytest.approx(3, rel=0.05)
    assert abs(np.corrcoef(noise.reshape(2, -1))[0, 1]) < 0.02


def test_in_colour_the_skin_is_redder_than_the_room(tmp_path):
    clip = Clip(tmp_path, "--colour", plane="v")
    for frame, point in zip(clip.frames, clip.points):
        assert at(frame, [point / 2]) > max(136, np.median(frame) + 2)
