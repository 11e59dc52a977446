import numpy as np
import pytest
from scipy import signal
from scipy.io import loadmat

from benchmarks.nonlinear_signals import movement, record
from nystkit import Recording, analyse
from nystkit_plugins.analysers.fourier.peak import find_peak
from nystkit_plugins.analysers.fourier.spectrum import amplitude_spectrum, spectrogram


def fourier(recording):
    return analyse(recording, ["fourier"])["fourier"]


def test_one_segment_is_the_papers_spectrum():
    x = np.random.default_rng(0).standard_normal(4000)
    taper = signal.windows.triang(4000)
    padded = np.pad((x - np.average(x, weights=taper)) * taper, 1000)
    spectrum = amplitude_spectrum(x, 200)
    assert spectrum.frequencies_hz[1] == pytest.approx(0.0333, abs=1e-4)
    expected = 4 * np.abs(np.fft.rfft(padded)) / taper.sum()
    np.testing.assert_allclose(spectrum.amplitude, expected, atol=2e-4)


@pytest.mark.parametrize("rate_hz", [60, 200, 1000])
def test_a_sine_has_its_frequency_and_size_at_any_rate_despite_gaps(rate_hz):
    t = np.arange(45 * rate_hz) / rate_hz
    x = np.where(t % 7.3 < 0.2, np.nan, 1.3 * np.sin(2 * np.pi * 1.41 * t))
    peak = find_peak(amplitude_spectrum(x, rate_hz))
    assert peak.frequency_hz == pytest.approx(1.41, abs=0.002)
    assert peak.amplitudes[0] == pytest.approx(2.6, rel=0.02)


def test_a_sawtooths_harmonics():
    found = fourier(record(movement("sawtooth", 2, 40, 0), 1000, 0.1))
    assert found.measure("second_harmonic").value == pytest.approx(1 / 2, abs=0.02)
    assert found.measure("third_harmonic").value == pytest.approx(1 / 3, abs=0.02)


def test_harmonics_past_half_the_rate_get_no_number():
    x = np.sin(2 * np.pi * 6 * np.arange(900) / 30)
    assert np.isnan(find_peak(amplitude_spectrum(x, 30)).amplitudes).tolist() == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("kind", ["sine", "jerk"])
@pytest.mark.parametrize("frequency_hz", [0.5, 5])
def test_drift_gaze_shifts_and_blinks_do_not_take_the_peak(kind, frequency_hz):
    x = movement(kind, frequency_hz, 60, 3, sd_deg=0.4, disturbed=True)
    found = fourier(record(x + np.linspace(0, 15, len(x)), 500, 0.05))
    assert found.measure("peak_frequency").value == pytest.approx(frequency_hz, rel=0.03)


def test_noise_and_drift_have_no_clear_peak():
    for seed in range(10):
        noise = np.random.default_rng(seed).standard_normal(12_000)
        assert find_peak(amplitude_spectrum(noise, 200)) is None
    found = fourier(record(movement("fixation", 1, 60, 0, disturbed=True)))
    assert "no clear peak" in found.measure("peak_frequency").reason
    assert [figure.name for figure in found.figures] == ["spectrum"]


def test_the_spectrogram_follows_a_chirp_and_blanks_a_long_gap():
    t = np.arange(6000) / 100
    x = np.where((t > 40) & (t < 50), np.nan, signal.chirp(t, 2, 60, 5))
    times_s, frequencies_hz, amplitude = spectrogram(x, 100, 4, 10, 50)
    early = times_s < 37
    ridge_hz = frequencies_hz[amplitude[:, early].argmax(axis=0)]
    np.testing.assert_allclose(ridge_hz, 2 + times_s[early] / 20, atol=0.15)
    assert np.isnan(amplitude[:, (times_s > 41) & (times_s < 49)]).all()


def test_real_infantile_jerk(recordings):
    x = loadmat(recordings / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    found = fourier(Recording.from_arrays(sampling_rate_hz=200, units="deg", left_x=x))
    assert 3.4 <= found.measure("peak_frequency").value <= 3.9
