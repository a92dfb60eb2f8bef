"""Finding and recognising the text in a picture, with the models in rapidocr's wheel."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files

import cv2
import numpy as np
from onnxruntime import InferenceSession, SessionOptions
from PIL import Image
from rapidocr import EngineType, RapidOCR
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.main import RapidOCRError

from domain.receipts.model.layout import TextBox

Pixels = cv2.typing.MatLike

# The detector's time and memory grow with the area that it is shown.
_DETECTED_PIXELS = 900_000
_SHORTEST_SIDE = 32
_MOST_ENLARGED = 1.3
_LINE_HEIGHT = 48
_WIDEST_LINE = 2400
_THREADS = 2
_MOST_BOXES = 600
_LINES_THAT_VOTE = 12
_LEVEL = math.radians(1.5)


class _WithSession(dict[str, object]):
    """Settings for one model. rapidocr takes a session, but its own settings cannot hold one."""

    engine_type = EngineType.ONNXRUNTIME


class Recogniser:
    def __init__(self) -> None:
        models = files("rapidocr") / "models"
        cv2.setNumThreads(1)
        self._engine = RapidOCR(
            params={
                # Given a path, rapidocr never downloads a model.
                "Cls.model_path": str(models / "ch_ppocr_mobile_v2.0_cls_mobile.onnx"),
                "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
                "Global.log_level": "critical",
                "Global.use_vertical_padding": False,
                "Det.limit_side_len": _SHORTEST_SIDE,
                # No least width, so that no time goes on padding.
                "Rec.rec_img_shape": [3, _LINE_HEIGHT, _LINE_HEIGHT],
                # Its own threads spin while they wait, which is slow on a busy machine.
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            }
        )
        session = _on_both_threads(str(models / "PP-OCRv6_det_small.onnx"))
        detector = TextDetector(_WithSession(self._engine.cfg.Det, session=session))
        self._engine.text_det = detector  # type: ignore[assignment]

    def boxes_in(self, picture: Image.Image) -> list[TextBox]:
        """The text, placed as it would be if the receipt were upright."""
        with ThreadPoolExecutor(_THREADS) as pool:
            # This loads the other two models while the detector runs.
            blank = [np.zeros((_LINE_HEIGHT, _LINE_HEIGHT, 3), np.uint8)]
            pool.submit(lambda: self._engine.recognize_txt(self._engine.cls_and_rotate(blank)[0]))
            pixels, boxes = self._upright(np.asarray(picture))
            return list(pool.map(lambda box: self._read(pixels, box), boxes))

    def _upright(self, pixels: Pixels) -> tuple[Pixels, list[TextBox]]:
        boxes = self._detect(pixels)
        if not boxes:
            return pixels, []
        tilt = _tilt(boxes)
        boxes = [_along(box, tilt) for box in boxes]
        if self._is_upside_down(pixels, boxes):
            tilt += math.pi
        # A second look parts the lines better, if they were tilted or filled little of the picture.
        levelled = _levelled(pixels, boxes, tilt)
        if abs(tilt) > _LEVEL or levelled.size < pixels.size / 3:
            return levelled, self._detect(levelled)
        return pixels, boxes

    def _read(self, pixels: Pixels, box: TextBox) -> TextBox:
        read = self._engine.recognize_txt([_cut_out(pixels, box)])
        assert read.txts is not None
        return replace(box, text=read.txts[0], confidence=float(read.scores[0]))

    def _detect(self, pixels: Pixels) -> list[TextBox]:
        height, width = pixels.shape[:2]
        scale = min(math.sqrt(_DETECTED_PIXELS / (height * width)), _MOST_ENLARGED)
        size = round(width * scale), round(height * scale)
        if min(size) < _SHORTEST_SIDE:
            return []
        shown = cv2.resize(
            pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        )
        try:
            _, found = self._engine.detect_and_crop(shown, {})
        except RapidOCRError:
            return []
        assert found.boxes is not None
        quadrangles = found.boxes[:_MOST_BOXES] * (width / size[0], height / size[1])
        return [_along(_box(corners), 0) for corners in quadrangles]

    def _is_upside_down(self, pixels: Pixels, boxes: list[TextBox]) -> bool:
        longest = sorted(boxes, key=lambda box: box.width)[-_LINES_THAT_VOTE:]
        # The classifier sees four heights of a line, and would squeeze a longer one.
        pieces = [replace(box, width=min(box.width, 5 * box.height)) for box in longest]
        _, votes = self._engine.cls_and_rotate([_cut_out(pixels, piece) for piece in pieces])
        assert votes.cls_res is not None
        lean = sum((score - 0.5) * (1 if turn == "180" else -1) for turn, score in votes.cls_res)
        return bool(lean > 0)


def _on_both_threads(model: str) -> InferenceSession:
    """The detector has one picture, so its threads share that. They sleep while they wait."""
    options = SessionOptions()
    options.intra_op_num_threads = _THREADS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    return InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _box(corners: Pixels) -> TextBox:
    first, second, third, fourth = (complex(*corner) for corner in corners)
    along, across = (second - first + third - fourth) / 2, (fourth - first + third - second) / 2
    centre = (first + second + third + fourth) / 4
    return TextBox("", centre.real, centre.imag, abs(along), abs(across), float(np.angle(along)))


def _along(box: TextBox, tilt: float) -> TextBox:
    """The same rectangle, with the side nearest to `tilt` as its baseline."""
    quarters = round((tilt - box.angle) / (math.pi / 2))
    width, height = (box.height, box.width) if quarters % 2 else (box.width, box.height)
    return replace(box, width=width, height=height, angle=box.angle + quarters * math.pi / 2)


def _tilt(boxes: list[TextBox]) -> float:
    """The direction of the long sides. Doubling the angles makes opposite directions agree."""
    pull = sum((box.width - box.height) * np.exp(2j * box.angle) for box in boxes)
    return float(np.angle(pull)) / 2


def _levelled(pixels: Pixels, boxes: list[TextBox], tilt: float) -> Pixels:
    """The part of the picture that holds text, turned upright."""
    turn = np.exp(1j * tilt)
    centres = np.array([complex(box.x, box.y) for box in boxes]) / turn
    reach = np.array([complex(box.width / 2 + 2 * box.height, 3 * box.height) for box in boxes])
    first = complex((centres - reach).real.min(), (centres - reach).imag.min())
    last = complex((centres + reach).real.max(), (centres + reach).imag.max())
    centre, size = (first + last) / 2 * turn, last - first
    region = TextBox("", centre.real, centre.imag, size.real, size.imag, tilt)
    # Small text is enlarged now, so that it is not resampled twice at its own size.
    scale = min(max(1, math.sqrt(_DETECTED_PIXELS / (size.real * size.imag))), _MOST_ENLARGED)
    return _sampled(pixels, region, round(size.real * scale), round(size.imag * scale))


def _cut_out(pixels: Pixels, box: TextBox) -> Pixels:
    width = round(_LINE_HEIGHT * box.width / box.height)
    # Tall text is sampled at its own size, which the recogniser then reduces without skipping dots.
    scale = max(1, round(box.height / _LINE_HEIGHT))
    width = min(max(width, 8), _WIDEST_LINE)
    line = _sampled(pixels, box, width * scale, _LINE_HEIGHT * scale)
    return cv2.resize(line, (width, _LINE_HEIGHT), interpolation=cv2.INTER_AREA)


def _sampled(pixels: Pixels, box: TextBox, width: int, height: int) -> Pixels:
    turn = np.exp(1j * box.angle)
    right, down = turn * box.width / width, turn * 1j * box.height / height
    origin = complex(box.x, box.y) - right * (width - 1) / 2 - down * (height - 1) / 2
    steps = np.array([right, down, origin])
    return cv2.warpAffine(
        pixels,
        np.array([steps.real, steps.imag]),
        (width, height),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
