FROM python:3.11-slim AS build
WORKDIR /opt/source
COPY requirements.txt ./
RUN python -m venv /opt/bytetell \
    && /opt/bytetell/bin/pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY service/bytetell service/bytetell
RUN /opt/bytetell/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
COPY --from=build /opt/bytetell /opt/bytetell
# Conversions are spooled here. Nothing else is written but /dev/shm, so the root can be read-only.
RUN install -d -o 10001 -g 10001 /var/spool/bytetell
VOLUME /var/spool/bytetell
ENV PATH=/opt/bytetell/bin:$PATH TMPDIR=/var/spool/bytetell BYTETELL_BIND=0.0.0.0:8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s CMD ["python", "-c", "\
import http.client, os, sys; \
service = http.client.HTTPConnection('127.0.0.1', int(os.environ['BYTETELL_BIND'].split(':')[-1])); \
service.request('GET', '/readyz'); \
sys.exit(service.getresponse().status != 200)"]
ENTRYPOINT ["bytetell"]
CMD ["serve"]
