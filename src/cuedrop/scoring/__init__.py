"""New rows through a model, on this machine or on a Dask cluster."""

from cuedrop.scoring.destinations import check_destinations
from cuedrop.scoring.files import predict_file
from cuedrop.scoring.model_files import load_model, save_model
from cuedrop.scoring.predictions import beside, cells_frame, predictions_frame, with_costs
from cuedrop.scoring.shortlist import ranked_class

__all__ = [
    "beside",
    "cells_frame",
    "check_destinations",
    "load_model",
    "predict_file",
    "predictions_frame",
    "ranked_class",
    "save_model",
    "with_costs",
]
