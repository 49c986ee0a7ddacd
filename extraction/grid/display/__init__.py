"""The grid for the eye: notebooks, the HTML report, charts and cuttings of pages."""
