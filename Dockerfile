FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/prophet uv sync --frozen --no-dev --no-editable --compile-bytecode --no-cache

FROM python:3.14-slim
RUN useradd --create-home --uid 10001 prophet \
    && install --directory --owner prophet --mode 700 /data /home/prophet/.cache
COPY --from=build /opt/prophet /opt/prophet
ENV PATH=/opt/prophet/bin:$PATH PYTHONUNBUFFERED=1 PROPHET_DATA_DIR=/data PROPHET_HOST=0.0.0.0
USER prophet
WORKDIR /home/prophet
VOLUME /data
EXPOSE 8000
CMD ["prophet", "serve"]
