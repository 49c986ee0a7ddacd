"""The parts of the invoice generator in `benchmarks/invoices.py`."""
