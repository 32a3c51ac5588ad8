# The first has gcc, for the kernel. Both must have the same Python at the same path.
ARG BUILD_BASE=python:3.11
ARG BASE=python:3.11-slim

FROM $BUILD_BASE AS build
WORKDIR /opt/source
COPY requirements.txt ./
RUN python -m venv /opt/bytetell \
    && /opt/bytetell/bin/pip install --no-cache-dir --only-binary :all: -r requirements.txt
COPY pyproject.toml setup.py README.md LICENSE NOTICE.md ./
COPY licenses licenses
COPY service/bytetell service/bytetell
# An install succeeds even if the kernel does not compile. An image should not.
RUN /opt/bytetell/bin/pip install --no-cache-dir --no-deps . \
    && /opt/bytetell/bin/bytetell --version | grep -F '(compiled)'

FROM $BASE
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
