FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/quits UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies come first, so that a change of code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra receipts --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra receipts --no-editable

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home quits && install -d -o quits -g quits -m 700 /data
COPY --from=build /opt/quits /opt/quits
ENV PATH=/opt/quits/bin:$PATH QUITS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER quits
WORKDIR /data
VOLUME /data
CMD ["quits", "run"]
