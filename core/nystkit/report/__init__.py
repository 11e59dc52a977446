"""Pages that show how each number came about. They open from disk and need no network."""

from nystkit.report.assets import write_assets
from nystkit.report.dataset_page import write_dataset_page
from nystkit.report.drawing import to_plotly
from nystkit.report.findings import findings
from nystkit.report.notebook import recording_html, results_html
from nystkit.report.recording_page import write_recording_page
from nystkit.report.sections import Section, write_page

__all__ = [
    "Section",
    "findings",
    "recording_html",
    "results_html",
    "to_plotly",
    "write_assets",
    "write_dataset_page",
    "write_page",
    "write_recording_page",
]
