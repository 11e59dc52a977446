"""The three steps of Algorithm 1, each handed to alphacsc or prox_tv."""

import numpy as np

from nystkit import Floats, NystkitError
from nystkit_plugins.analysers.csc_pct.published.algorithm import Solver


def reference_solver() -> Solver:
    """The solver to pass to `fit_published`. It codes with ``lgcd``, alphacsc's faster coder."""
    try:
        import prox_tv

        # alphacsc's public loop has no place for a trend, so its steps are called one by one.
        from alphacsc._d_solver import get_solver_d
        from alphacsc._z_encoder import get_z_encoder_for
        from alphacsc.update_z_multi import update_z_multi
        from alphacsc.utils.compute_constants import compute_ztX, compute_ztz
    except ImportError as error:
        raise NystkitError(
            f"the reference solver needs alphacsc and prox_tv ({error})",
            "Install nystkit with the extra 'reference'; prox_tv compiles against LAPACKE "
            "(on Debian: liblapacke-dev and libopenblas-dev).",
        ) from error

    def prox_total_variation(x: Floats, weight: float) -> Floats:
        return np.asarray(prox_tv.tv1_1d(np.array(x), weight))

    def sparse_code(x: Floats, atoms: Floats, weight: float, start: Floats) -> Floats:
        activations, _, _ = update_z_multi(
            x[None, None], atoms[:, None], weight, start[None], solver="lgcd", random_state=0
        )
        return np.asarray(activations[0])

    def update_atoms(x: Floats, activations: Floats, atoms: Floats, window: bool) -> Floats:
        count, length = atoms.shape
        trials = x[None, None]
        solver = get_solver_d(
            1, count, length, "fista", D_init=atoms[:, None].copy(), window=window
        )
        encoder = get_z_encoder_for(trials, solver.init_dictionary(trials), count, length, 1)
        encoder.z_hat = activations[None]
        encoder.ztz = compute_ztz(encoder.z_hat, length)
        encoder.ztX = compute_ztX(encoder.z_hat, trials)
        return np.asarray(solver.update_D(encoder)[:, 0])

    return Solver(prox_total_variation, sparse_code, update_atoms)
