"""What a conversion may be refused for."""

from domain.core.model.refusals import Refusal


class ConversionRefusal(Refusal):
    pass


class NothingToConvert(ConversionRefusal, code="conversions.nothing_to_convert"):
    pass


class BadRate(ConversionRefusal, code="conversions.bad_rate"):
    base: str
    quote: str


class PreviewIsClosed(ConversionRefusal, code="conversions.preview_is_closed"):
    """It was confirmed, dropped, or followed by a newer one."""


class ConversionIsUndone(ConversionRefusal, code="conversions.conversion_is_undone"):
    pass


class OnlyIntoOwn(ConversionRefusal, code="conversions.only_into_own"):
    code: str


class UnclearConversion(ConversionRefusal, code="conversions.unclear"):
    typed: str
