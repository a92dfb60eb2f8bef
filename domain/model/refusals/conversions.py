"""What a conversion may be refused for."""

from domain.model.refusals import Refusal


class ConversionRefusal(Refusal):
    pass


class NothingToConvert(ConversionRefusal):
    pass


class BadRate(ConversionRefusal):
    base: str
    quote: str


class PreviewIsClosed(ConversionRefusal):
    """It was confirmed, dropped, or followed by a newer one."""


class ConversionIsUndone(ConversionRefusal):
    pass
