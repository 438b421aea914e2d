"""The Streamlit host. It renders views, dispatches actions, and knows no algorithm or dataset."""

import os

# Set before NumPy loads. Our matrices are small, and on a busy server BLAS's threads contend: a
# table of a hundred columns then takes many times as long.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
