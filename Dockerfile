FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/grundy && /opt/grundy/bin/pip install --no-cache-dir '/source[s3]'

FROM python:3.13-slim
COPY --from=build /opt/grundy /opt/grundy
RUN useradd --create-home grundy && install -d -o grundy -m 700 /data
USER grundy
ENV PATH=/opt/grundy/bin:$PATH GRUNDY_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["grundy"]
CMD ["serve", "--host", "0.0.0.0"]
