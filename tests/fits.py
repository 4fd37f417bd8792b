"""Fit for the purpose that the options name."""

from types import SimpleNamespace

from flashgram.fit.sources import Source, TrainedSource
from flashgram.purposes import PURPOSES


def fit_source(source, options):
    """The image, and the figures of its summary."""
    fitted = PURPOSES[options.purpose].fit(source, options)
    return SimpleNamespace(image=fitted.model.image, **vars(fitted.summary))


def fit_image(corpus, options):
    return fit_source(Source(corpus), options)


def fit_trained_model(model, options):
    return fit_source(TrainedSource(model.spellings, model.splitting, *model.raw_counts(options.order)), options)
