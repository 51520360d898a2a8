"""Runs a policy on a suite."""

from motorium.services.evaluation.evaluate import Evaluation, evaluate
from motorium.services.evaluation.report import Report

__all__ = ["Evaluation", "Report", "evaluate"]
