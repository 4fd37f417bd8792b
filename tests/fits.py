"""Fit for the purpose that the options name."""

from flashgram.fit.sources import TextSource, TrainedSource
from flashgram.purposes import PURPOSES


def fit_image(corpus, options):
    return PURPOSES[options.purpose].fit(TextSource(corpus), options)


def fit_trained_model(model, options):
    return PURPOSES[options.purpose].fit(TrainedSource(model.spellings, model.splitting, model.raw_counts), options)
