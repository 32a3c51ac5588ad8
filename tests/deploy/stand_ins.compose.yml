# Laid over docker-compose.yml where the images of stand_in_bases.sh take the place of a registry's.
x-build: &build
  build:
    network: none
    args:
      BUILD_BASE: bytetell-stand-in:build
      BASE: bytetell-stand-in:slim

services:
  bytetell: *build
  replica: *build
  nginx:
    image: bytetell-stand-in:nginx
    pull_policy: never
