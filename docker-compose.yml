# docker compose up                          one instance, on localhost:8000
# docker compose --profile scaled up nginx   three replicas behind nginx, on localhost:8080

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Time for the longest request to finish. An idle service stops at once.
  stop_grace_period: 1250s

x-bytetell: &bytetell
  <<: *confined
  build: .
  # A core and 512 MiB for each worker.
  cpus: 2
  mem_limit: 1g
  volumes:
    - /var/spool/bytetell
  # Each is passed on from the shell or from .env, if it is set there.
  environment:
    - BYTETELL_WORKERS=${BYTETELL_WORKERS:-2}
    - BYTETELL_FALLBACK
    - BYTETELL_TOKEN
    - BYTETELL_URL_FETCH
    - BYTETELL_URL_ALLOW
    - BYTETELL_MAX_BODY
    - BYTETELL_MAX_CONVERT
    - BYTETELL_MAX_JOBS
    - BYTETELL_MAX_SPOOL
    - BYTETELL_READ_TIMEOUT
    - BYTETELL_FETCH_TIMEOUT
    - BYTETELL_TRANSFER_TIMEOUT

services:
  bytetell:
    <<: *bytetell
    ports: ["127.0.0.1:8000:8000"]

  replica:
    <<: *bytetell
    profiles: [scaled]
    deploy:
      replicas: 3

  nginx:
    <<: *confined
    profiles: [scaled]
    image: nginx:1.28-alpine
    mem_limit: 512m
    user: nginx
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/nginx/nginx.conf]
    tmpfs: [/tmp]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      replica:
        condition: service_healthy
        restart: true
