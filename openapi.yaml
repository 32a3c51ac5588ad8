# Generated from service/bytetell/server by `make openapi`.
openapi: 3.1.0
info:
  description: Tells an ingestion pipeline how a file is encoded. Every error is application/problem+json with a
    stable `code`; any route may answer `not_found`, `method_not_allowed` or `internal_error`. Every answer has
    an X-Request-ID, which is the request's own if it sent one. Later releases may add fields and note codes.
  license:
    name: MIT
    identifier: MIT
  title: bytetell
  version: 2.0.0
paths:
  /v1/detect:
    post:
      operationId: detect
      summary: Tell how a file is encoded
      description: With `scan=sample` the verdict is sent once 64 KB are in, and the rest is discarded, so the first
        65,537 bytes give the same verdict. In a form, a file is a part that has a filename, a field name such as
        `file`, `files[]` or `file2`, or more than 64 KB. Other fields are ignored, unless the form has no file.
        An option sent as a field is refused, and so is a second file, but a sample may end before either.
      parameters:
      - in: query
        name: fallback
        description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        schema:
          type: string
        required: false
      - in: query
        name: include
        description: Consider only these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: exclude
        description: Never answer with these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: language
        description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: charset
        description: The encoding that the sender or the transport declared.
        schema:
          type: string
        required: false
      - in: query
        name: profile
        description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        schema:
          type: string
        required: false
      - in: query
        name: explain
        description: Add the reasons, and the text in each leading candidate.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: scan
        description: Examine the first 64 KB, or every byte. A conversion always scans in full.
        schema:
          type: string
          default: sample
          enum:
          - sample
          - full
        required: false
      - in: query
        name: unpack
        description: Look inside gzip, bzip2, xz and Zstandard.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: member
        description: The input is a zip or tar archive, and this member is the file.
        schema:
          type: string
        required: false
      requestBody:
        description: 'The file''s bytes, under any content type or none; or a form with one file. May be chunked,
          and have `Content-Encoding: gzip`.'
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              contentMediaType: application/octet-stream
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  contentMediaType: application/octet-stream
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Verdict'
              example:
                kind: text
                encoding: windows-1252
                label: Windows-1252 or ISO 8859-1
                names:
                  python: cp1252
                  iconv: CP1252
                  java: windows-1252
                  whatwg: windows-1252
                  postgresql: WIN1252
                  windows: 1252
                confidence: 0.997
                weak: true
                basis: statistics
                language: fr
                equivalents:
                - ISO-8859-1
                - ISO-8859-15
                alternatives:
                - encoding: macintosh
                  confidence: 0.002
                bom: null
                declared: null
                format: null
                notes:
                - code: few_high_bytes
                  severity: info
                  message: Only 1 byte is above 7F.
                  count: 1
                  offset: 3
                  line: 1
                sample:
                  bytes: 14
                  complete: true
                text:
                  lines: 1
                  characters: 12
                  longest_line: 12
                  high_bytes: 1
                  tabs: 0
                  form_feeds: 0
                  line_endings:
                    lf: 0
                    crlf: 1
                    cr: 0
                media_type: null
                parts: []
                garbled: null
        '400':
          description: '`broken_body`: The request is cut off or malformed. `broken_archive`: The archive is damaged
            or cut.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
                broken_archive:
                  $ref: '#/components/examples/broken_archive'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value. `no_candidate`: No allowed encoding
            can read the input. `bad_member`: An archive''s member is encrypted, not a file, or named outside the
            archive. `no_member`: The input has no member of that name.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
                no_candidate:
                  $ref: '#/components/examples/no_candidate'
                bad_member:
                  $ref: '#/components/examples/bad_member'
                no_member:
                  $ref: '#/components/examples/no_member'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/detect/url:
    post:
      operationId: detectUrl
      summary: Tell how the file at a URL is encoded
      description: The JSON may be 16 KiB long. The scheme is http or https, certificates are verified, host names
        follow IDNA 2008, and up to 5 redirects are followed. Addresses that are not public are refused, unless
        the operator allows them. The path and query go out byte for byte, so presigned URLs work; only spaces,
        controls and characters beyond ASCII are percent-encoded. `user:password@` is sent as Basic authentication,
        to that origin alone. A sample is asked for as a range, and again without if that is refused. A gzip Content-Encoding
        is undone, another compression is a 502, and other values are ignored.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UrlRequest'
            example:
              url: https://files.example/menu.txt?signature=abc
              fallback: windows-1252
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UrlVerdict'
              example:
                kind: text
                encoding: windows-1252
                label: Windows-1252 or ISO 8859-1
                names:
                  python: cp1252
                  iconv: CP1252
                  java: windows-1252
                  whatwg: windows-1252
                  postgresql: WIN1252
                  windows: 1252
                confidence: 0.997
                weak: true
                basis: statistics
                language: fr
                equivalents:
                - ISO-8859-1
                - ISO-8859-15
                alternatives:
                - encoding: macintosh
                  confidence: 0.002
                bom: null
                declared: null
                format: null
                notes:
                - code: few_high_bytes
                  severity: info
                  message: Only 1 byte is above 7F.
                  count: 1
                  offset: 3
                  line: 1
                sample:
                  bytes: 14
                  complete: true
                text:
                  lines: 1
                  characters: 12
                  longest_line: 12
                  high_bytes: 1
                  tabs: 0
                  form_feeds: 0
                  line_endings:
                    lf: 0
                    crlf: 1
                    cr: 0
                media_type: null
                parts: []
                garbled: null
                source:
                  url: https://files.example/menu.txt
                  status: 206
                  content_type: text/plain
                  filename: null
        '400':
          description: '`broken_body`: The request is cut off or malformed. `broken_archive`: The archive is damaged
            or cut.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
                broken_archive:
                  $ref: '#/components/examples/broken_archive'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '403':
          description: '`url_not_allowed`: The service may not fetch this URL.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                url_not_allowed:
                  $ref: '#/components/examples/url_not_allowed'
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value. `no_candidate`: No allowed encoding
            can read the input. `bad_member`: An archive''s member is encrypted, not a file, or named outside the
            archive. `no_member`: The input has no member of that name.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
                no_candidate:
                  $ref: '#/components/examples/no_candidate'
                bad_member:
                  $ref: '#/components/examples/bad_member'
                no_member:
                  $ref: '#/components/examples/no_member'
        '502':
          description: '`origin_failed`: The origin did not deliver the file.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                origin_failed:
                  $ref: '#/components/examples/origin_failed'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '504':
          description: '`origin_too_slow`: The origin did not deliver in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                origin_too_slow:
                  $ref: '#/components/examples/origin_too_slow'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/detect/batch:
    post:
      operationId: detectBatch
      summary: Tell how each of many files is encoded
      description: A file's own fault is that file's `error`. A fault of the upload fails the request. With `profile`,
        the files are one sender's and are judged together.
      parameters:
      - in: query
        name: fallback
        description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        schema:
          type: string
        required: false
      - in: query
        name: include
        description: Consider only these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: exclude
        description: Never answer with these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: language
        description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: charset
        description: The encoding that the sender or the transport declared.
        schema:
          type: string
        required: false
      - in: query
        name: profile
        description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        schema:
          type: string
        required: false
      - in: query
        name: explain
        description: Add the reasons, and the text in each leading candidate.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: scan
        description: Examine the first 64 KB, or every byte. A conversion always scans in full.
        schema:
          type: string
          default: sample
          enum:
          - sample
          - full
        required: false
      - in: query
        name: unpack
        description: Look inside gzip, bzip2, xz and Zstandard.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: member
        description: The input is a zip or tar archive, and this member is the file.
        schema:
          type: string
        required: false
      requestBody:
        description: 'Up to 1,000 files, under any field names. May be chunked, and have `Content-Encoding: gzip`.'
        required: false
        content:
          multipart/form-data:
            schema:
              type: object
              required:
              - files
              properties:
                files:
                  type: array
                  items:
                    type: string
                    format: binary
                    contentMediaType: application/octet-stream
                    examples:
                    - ''
                  examples:
                  - []
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
              example:
                results:
                - filename: menu.txt
                  verdict:
                    kind: text
                    encoding: windows-1252
                    label: Windows-1252 or ISO 8859-1
                    names:
                      python: cp1252
                      iconv: CP1252
                      java: windows-1252
                      whatwg: windows-1252
                      postgresql: WIN1252
                      windows: 1252
                    confidence: 0.997
                    weak: true
                    basis: statistics
                    language: fr
                    equivalents:
                    - ISO-8859-1
                    - ISO-8859-15
                    alternatives:
                    - encoding: macintosh
                      confidence: 0.002
                    bom: null
                    declared: null
                    format: null
                    notes:
                    - code: few_high_bytes
                      severity: info
                      message: Only 1 byte is above 7F.
                      count: 1
                      offset: 3
                      line: 1
                    sample:
                      bytes: 14
                      complete: true
                    text:
                      lines: 1
                      characters: 12
                      longest_line: 12
                      high_bytes: 1
                      tabs: 0
                      form_feeds: 0
                      line_endings:
                        lf: 0
                        crlf: 1
                        cr: 0
                    media_type: null
                    parts: []
                    garbled: null
                  error: null
                - filename: orders.csv.gz
                  verdict: null
                  error:
                    title: The archive is damaged or cut
                    status: 400
                    code: broken_archive
                    detail: The gzip data is cut off before its end.
        '400':
          description: '`broken_body`: The request is cut off or malformed.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/detect/archive:
    post:
      operationId: detectArchive
      summary: Tell how each file in a zip or tar is encoded
      description: The options apply to each member. With `unpack`, an inner archive gives way to its members, named
        as `inner.zip/a.csv`. A member that is damaged, encrypted, a link or a device, or named outside the archive,
        has its own `error`. Where a tar breaks off, the last result has an empty `filename`. The limits, also for
        the option `member`, are 10,000 members, five levels, and BYTETELL_MAX_BODY unpacked.
      parameters:
      - in: query
        name: fallback
        description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        schema:
          type: string
        required: false
      - in: query
        name: include
        description: Consider only these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: exclude
        description: Never answer with these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: language
        description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: charset
        description: The encoding that the sender or the transport declared.
        schema:
          type: string
        required: false
      - in: query
        name: profile
        description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        schema:
          type: string
        required: false
      - in: query
        name: explain
        description: Add the reasons, and the text in each leading candidate.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: scan
        description: Examine the first 64 KB, or every byte. A conversion always scans in full.
        schema:
          type: string
          default: sample
          enum:
          - sample
          - full
        required: false
      - in: query
        name: unpack
        description: Look inside gzip, bzip2, xz and Zstandard.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: filename_encoding
        description: Decode the members' names as this, where the archive does not mark them as UTF-8.
        schema:
          type: string
        required: false
      requestBody:
        description: 'A zip or tar, compressed or not; or a form with one. May be chunked, and have `Content-Encoding:
          gzip`.'
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              contentMediaType: application/octet-stream
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  contentMediaType: application/octet-stream
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Archive'
              example:
                filename_encoding:
                  encoding: IBM437
                  confidence: 0.98
                results:
                - filename: café/menu.txt
                  verdict:
                    kind: text
                    encoding: windows-1252
                    label: Windows-1252 or ISO 8859-1
                    names:
                      python: cp1252
                      iconv: CP1252
                      java: windows-1252
                      whatwg: windows-1252
                      postgresql: WIN1252
                      windows: 1252
                    confidence: 0.997
                    weak: true
                    basis: statistics
                    language: fr
                    equivalents:
                    - ISO-8859-1
                    - ISO-8859-15
                    alternatives:
                    - encoding: macintosh
                      confidence: 0.002
                    bom: null
                    declared: null
                    format: null
                    notes:
                    - code: few_high_bytes
                      severity: info
                      message: Only 1 byte is above 7F.
                      count: 1
                      offset: 3
                      line: 1
                    sample:
                      bytes: 14
                      complete: true
                    text:
                      lines: 1
                      characters: 12
                      longest_line: 12
                      high_bytes: 1
                      tabs: 0
                      form_feeds: 0
                      line_endings:
                        lf: 0
                        crlf: 1
                        cr: 0
                    media_type: null
                    parts: []
                    garbled: null
                  error: null
                - filename: wages.csv
                  verdict: null
                  error:
                    title: An archive's member is encrypted, not a file, or named outside the archive
                    status: 422
                    code: bad_member
                    detail: The member is encrypted.
        '400':
          description: '`broken_body`: The request is cut off or malformed. `broken_archive`: The archive is damaged
            or cut.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
                broken_archive:
                  $ref: '#/components/examples/broken_archive'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/convert:
    post:
      operationId: convert
      summary: Convert a whole file to UTF-8
      description: 'All of the input is checked before any output is sent. Keep reading: an answer that misses a
        deadline is cut. It then lacks its last chunk, or over HTTP/1.0 falls short of its Content-Length.'
      parameters:
      - in: query
        name: fallback
        description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        schema:
          type: string
        required: false
      - in: query
        name: include
        description: Consider only these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: exclude
        description: Never answer with these encodings. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: language
        description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      - in: query
        name: charset
        description: The encoding that the sender or the transport declared.
        schema:
          type: string
        required: false
      - in: query
        name: profile
        description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        schema:
          type: string
        required: false
      - in: query
        name: explain
        description: Add the reasons, and the text in each leading candidate.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: scan
        description: Examine the first 64 KB, or every byte. A conversion always scans in full.
        schema:
          type: string
          default: sample
          enum:
          - sample
          - full
        required: false
      - in: query
        name: unpack
        description: Look inside gzip, bzip2, xz and Zstandard.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: member
        description: The input is a zip or tar archive, and this member is the file.
        schema:
          type: string
        required: false
      - in: query
        name: encoding
        description: Skip detection and decode as this.
        schema:
          type: string
        required: false
      - in: query
        name: errors
        description: 'What to do with bytes that are not in the input''s encoding: refuse the input, write U+FFFD,
          or read each part in its own encoding.'
        schema:
          type: string
          default: strict
          enum:
          - strict
          - replace
          - repair
        required: false
      - in: query
        name: min_confidence
        description: Refuse less certain output. The default is 0.5, or 0 with `encoding` or `errors=replace`.
        schema:
          type: number
          minimum: 0
          maximum: 1
        required: false
      - in: query
        name: line_endings
        description: '`auto` turns EBCDIC''s NL into LF and keeps the rest. Or keep, or rewrite, them all.'
        schema:
          type: string
          default: auto
          enum:
          - auto
          - keep
          - lf
          - crlf
        required: false
      - in: query
        name: record_length
        description: The input is records of this many bytes with no line endings. Each becomes a line.
        schema:
          type: integer
          minimum: 1
        required: false
      - in: query
        name: ungarble
        description: Mend text that an earlier program misread, such as KÃ¶ln.
        schema:
          type: boolean
          default: false
        required: false
      - in: query
        name: fail_on
        description: Refuse output that has any of these notes. `damage` stands for all that mean wrong or lost
          text. Comma-separated or repeated.
        schema:
          type: array
          items:
            type: string
        required: false
        explode: true
        style: form
      requestBody:
        description: 'The file''s bytes, under any content type or none; or a form with one file. May be chunked,
          and have `Content-Encoding: gzip`.'
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              contentMediaType: application/octet-stream
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  contentMediaType: application/octet-stream
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          headers:
            Bytetell-Encoding:
              description: The encoding that the input, or its largest part, was read in.
              required: true
              schema:
                type: string
            Bytetell-Confidence:
              description: The probability that the output is right, after any repair and ungarbling.
              required: true
              schema:
                type: number
                minimum: 0
                maximum: 1
            Bytetell-Replaced:
              description: How many bytes were replaced or repaired.
              required: true
              schema:
                type: integer
                minimum: 0
            Bytetell-Lost:
              description: How many places became U+FFFD.
              required: true
              schema:
                type: integer
                minimum: 0
            Bytetell-Notes:
              description: The codes of the verdict's notes, comma-separated. Empty if it has none.
              required: true
              schema:
                type: string
            Bytetell-Profile:
              description: 'Only with the option `profile`: that, with this input learned.'
              required: false
              schema:
                type: string
          content:
            text/plain:
              schema:
                type: string
              example: "café au lait\r\n"
        '400':
          description: '`broken_body`: The request is cut off or malformed. `broken_archive`: The archive is damaged
            or cut.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
                broken_archive:
                  $ref: '#/components/examples/broken_archive'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value. `no_candidate`: No allowed encoding
            can read the input. `not_text`: The input is binary. `low_confidence`: The guess is less certain than
            min_confidence. `undecodable`: A byte is no character in the encoding. `mixed_encodings`: The input
            has parts in different encodings. `broken_records`: The input is not records of record_length bytes.
            `has_note`: The output has a note that fail_on names. `bad_member`: An archive''s member is encrypted,
            not a file, or named outside the archive. `no_member`: The input has no member of that name.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
                no_candidate:
                  $ref: '#/components/examples/no_candidate'
                not_text:
                  $ref: '#/components/examples/not_text'
                low_confidence:
                  $ref: '#/components/examples/low_confidence'
                undecodable:
                  $ref: '#/components/examples/undecodable'
                mixed_encodings:
                  $ref: '#/components/examples/mixed_encodings'
                broken_records:
                  $ref: '#/components/examples/broken_records'
                has_note:
                  $ref: '#/components/examples/has_note'
                bad_member:
                  $ref: '#/components/examples/bad_member'
                no_member:
                  $ref: '#/components/examples/no_member'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/convert/url:
    post:
      operationId: convertUrl
      summary: Convert the whole file at a URL to UTF-8
      description: Fetches as `/v1/detect/url` does, and answers as `/v1/convert` does.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConvertUrlRequest'
            example:
              url: https://files.example/menu.txt
              errors: repair
              min_confidence: 0.95
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          headers:
            Bytetell-Encoding:
              description: The encoding that the input, or its largest part, was read in.
              required: true
              schema:
                type: string
            Bytetell-Confidence:
              description: The probability that the output is right, after any repair and ungarbling.
              required: true
              schema:
                type: number
                minimum: 0
                maximum: 1
            Bytetell-Replaced:
              description: How many bytes were replaced or repaired.
              required: true
              schema:
                type: integer
                minimum: 0
            Bytetell-Lost:
              description: How many places became U+FFFD.
              required: true
              schema:
                type: integer
                minimum: 0
            Bytetell-Notes:
              description: The codes of the verdict's notes, comma-separated. Empty if it has none.
              required: true
              schema:
                type: string
            Bytetell-Profile:
              description: 'Only with the option `profile`: that, with this input learned.'
              required: false
              schema:
                type: string
          content:
            text/plain:
              schema:
                type: string
              example: "café au lait\r\n"
        '400':
          description: '`broken_body`: The request is cut off or malformed. `broken_archive`: The archive is damaged
            or cut.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
                broken_archive:
                  $ref: '#/components/examples/broken_archive'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '403':
          description: '`url_not_allowed`: The service may not fetch this URL.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                url_not_allowed:
                  $ref: '#/components/examples/url_not_allowed'
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value. `no_candidate`: No allowed encoding
            can read the input. `not_text`: The input is binary. `low_confidence`: The guess is less certain than
            min_confidence. `undecodable`: A byte is no character in the encoding. `mixed_encodings`: The input
            has parts in different encodings. `broken_records`: The input is not records of record_length bytes.
            `has_note`: The output has a note that fail_on names. `bad_member`: An archive''s member is encrypted,
            not a file, or named outside the archive. `no_member`: The input has no member of that name.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
                no_candidate:
                  $ref: '#/components/examples/no_candidate'
                not_text:
                  $ref: '#/components/examples/not_text'
                low_confidence:
                  $ref: '#/components/examples/low_confidence'
                undecodable:
                  $ref: '#/components/examples/undecodable'
                mixed_encodings:
                  $ref: '#/components/examples/mixed_encodings'
                broken_records:
                  $ref: '#/components/examples/broken_records'
                has_note:
                  $ref: '#/components/examples/has_note'
                bad_member:
                  $ref: '#/components/examples/bad_member'
                no_member:
                  $ref: '#/components/examples/no_member'
        '502':
          description: '`origin_failed`: The origin did not deliver the file.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                origin_failed:
                  $ref: '#/components/examples/origin_failed'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
        '504':
          description: '`origin_too_slow`: The origin did not deliver in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                origin_too_slow:
                  $ref: '#/components/examples/origin_too_slow'
        '507':
          description: '`no_space`: The disk for conversions is full.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                no_space:
                  $ref: '#/components/examples/no_space'
  /v1/mend:
    post:
      operationId: mend
      summary: Mend a column of short texts
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
            example:
              values:
              - KÃ¶ln
              - Zürich
              - null
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Values'
              example:
                values:
                - status: mended
                  text: Köln
                  guess: Köln
                  confidence: 0.9991
                  lost: 0
                - status: clean
                  text: Zürich
                  guess: Zürich
                  confidence: 1.0
                  lost: 0
                - status: clean
                  text: null
                  guess: null
                  confidence: 1.0
                  lost: 0
        '400':
          description: '`broken_body`: The request is cut off or malformed.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                broken_body:
                  $ref: '#/components/examples/broken_body'
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '408':
          description: '`too_slow`: The upload did not arrive in time.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_slow:
                  $ref: '#/components/examples/too_slow'
        '413':
          description: '`too_large`: The input is over a limit.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                too_large:
                  $ref: '#/components/examples/too_large'
        '415':
          description: '`unsupported_coding`: The content or transfer coding is not supported.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unsupported_coding:
                  $ref: '#/components/examples/unsupported_coding'
          headers:
            Accept-Encoding:
              schema:
                type: string
              example: gzip
        '422':
          description: '`invalid_option`: An option is unknown or has a bad value.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                invalid_option:
                  $ref: '#/components/examples/invalid_option'
        '503':
          description: '`busy`: The service has no room for this request now.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                busy:
                  $ref: '#/components/examples/busy'
          headers:
            Retry-After:
              schema:
                type: string
              example: '5'
  /v1/encodings:
    get:
      operationId: listEncodings
      summary: List the encodings and their names
      security:
      - token: []
      - {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Encodings'
              example:
                encodings:
                - encoding: windows-1252
                  names:
                    python: cp1252
                    iconv: CP1252
                    java: windows-1252
                    whatwg: windows-1252
                    postgresql: WIN1252
                    windows: 1252
                  languages:
                  - de
                  - fr
        '401':
          description: '`unauthorized`: The bearer token is missing or wrong.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                unauthorized:
                  $ref: '#/components/examples/unauthorized'
          headers:
            WWW-Authenticate:
              schema:
                type: string
              example: Bearer
        '404':
          description: '`not_found`: No such route.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                not_found:
                  $ref: '#/components/examples/not_found'
        '405':
          description: '`method_not_allowed`: The route does not take this method.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                method_not_allowed:
                  $ref: '#/components/examples/method_not_allowed'
        '500':
          description: '`internal_error`: The service has a fault.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                internal_error:
                  $ref: '#/components/examples/internal_error'
  /healthz:
    get:
      operationId: health
      summary: The process is alive
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Status'
              example:
                status: ok
  /readyz:
    get:
      operationId: readiness
      summary: The model is loaded and detects
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Status'
              example:
                status: ok
        '500':
          description: '`internal_error`: The service has a fault.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
              examples:
                internal_error:
                  $ref: '#/components/examples/internal_error'
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics, summed over the workers
      responses:
        '200':
          description: OK
          content:
            text/plain: {}
  /openapi.yaml:
    get:
      operationId: contract
      summary: This contract
      responses:
        '200':
          description: OK
          content:
            application/yaml: {}
  /docs:
    get:
      operationId: docs
      summary: This contract as a page
      responses:
        '200':
          description: OK
          content:
            text/html: {}
  /:
    get:
      operationId: explorer
      summary: The explorer
      responses:
        '200':
          description: OK
          content:
            text/html: {}
components:
  schemas:
    Names:
      type: object
      properties:
        python:
          type:
          - string
          - 'null'
          description: For `open` and pandas.
        iconv:
          type:
          - string
          - 'null'
          description: For `iconv -f`.
        java:
          type:
          - string
          - 'null'
          description: For `Charset.forName`.
        whatwg:
          type:
          - string
          - 'null'
          description: For `TextDecoder`, in browsers and Node.
        postgresql:
          type:
          - string
          - 'null'
          description: For the ENCODING of COPY.
        windows:
          type:
          - integer
          - 'null'
          description: The code page number, for Windows and .NET.
      required:
      - iconv
      - java
      - postgresql
      - python
      - whatwg
      - windows
    Alternative:
      type: object
      properties:
        encoding:
          type: string
          description: An encoding that gives a different text.
        confidence:
          type: number
          description: The probability that it is the right one.
          minimum: 0
          maximum: 1
      required:
      - confidence
      - encoding
    Bom:
      type: object
      properties:
        encoding:
          type: string
          description: The encoding that the mark stands for.
        count:
          type: integer
          description: How many marks there are.
        bytes:
          type: integer
          description: How many bytes to skip.
      required:
      - bytes
      - count
      - encoding
    Declared:
      type: object
      properties:
        source:
          type: string
          description: Where the declaration stands.
          enum:
          - transport
          - html
          - xml
          - css
          - coding
          - ofx
          - edifact
          - json
          - sql
          - po
          - vcard
          - mail
          - latex
          - hl7
          - gedcom
          - dxf
          - sie
          - 1c
          - px
          - rtf
          - marc
          - dbf
          - dicom
        label:
          type: string
          description: The name as it was written.
        encoding:
          type:
          - string
          - 'null'
          description: What the label means; null if it names no encoding.
        honoured:
          type: boolean
          description: Whether the verdict follows it.
      required:
      - encoding
      - honoured
      - label
      - source
    Note:
      type: object
      properties:
        code:
          type: string
          description: Stable. Later releases may add codes.
          enum:
          - unassigned_bytes
          - invalid_sequences
          - mostly_utf8
          - partly_utf8
          - gb18030_mark
          - ebcdic_suspected
          - few_high_bytes
          - poor_fit
          - ascii_only
          - ascii_prefix
          - repeated_bom
          - inner_bom
          - bom_mismatch
          - declaration_mismatch
          - declaration_unknown
          - mixed_line_endings
          - no_final_newline
          - no_line_ends
          - eof_mark
          - zero_padding
          - control_characters
          - cut_character
          - double_encoded
          - replacement_characters
          - box_drawing
          - excel_unreadable
          - sample_misleading
          - vendor_characters
          - nul_runs
          - stale_declaration
          - escaped_text
          - mixed_encodings
          - garbled
          - repaired
          - ungarbled
          - lost
          - sender_changed
        severity:
          type: string
          description: A warning says that the text may come out wrong.
          enum:
          - info
          - warning
        message:
          type: string
          description: For a person to act on.
        count:
          type:
          - integer
          - 'null'
          description: How often it occurs.
        offset:
          type:
          - integer
          - 'null'
          description: The first place, in bytes from the start of the input.
        line:
          type:
          - integer
          - 'null'
          description: The line of the first place, from 1.
      required:
      - code
      - count
      - line
      - message
      - offset
      - severity
    Sample:
      type: object
      properties:
        bytes:
          type: integer
          description: How many bytes were examined.
        complete:
          type: boolean
          description: Whether that was all of the input.
      required:
      - bytes
      - complete
    LineEndings:
      type: object
      properties:
        lf:
          type: integer
          description: Lines that end in LF, or in EBCDIC's NL.
        crlf:
          type: integer
          description: Lines that end in CR LF.
        cr:
          type: integer
          description: Lines that end in CR alone.
      required:
      - cr
      - crlf
      - lf
    Text:
      type: object
      properties:
        lines:
          type: integer
          description: Lines, the last with or without an ending.
        characters:
          type: integer
          description: Characters, without line endings.
        longest_line:
          type: integer
          description: Characters in the longest line.
        high_bytes:
          type: integer
          description: Bytes above 7F.
        tabs:
          type: integer
          description: Tab characters.
        form_feeds:
          type: integer
          description: Form feed characters.
        line_endings:
          description: How many lines end in each way.
          $ref: '#/components/schemas/LineEndings'
      required:
      - characters
      - form_feeds
      - high_bytes
      - line_endings
      - lines
      - longest_line
      - tabs
    ByteRow:
      type: object
      properties:
        byte:
          type: string
          description: A byte above 7F, in hex.
        count:
          type: integer
          description: How often it occurs.
        characters:
          type: object
          description: Its character in each leading candidate; null where it is none by itself.
          additionalProperties:
            type:
            - string
            - 'null'
      required:
      - byte
      - characters
      - count
    Passage:
      type: object
      properties:
        line:
          type: integer
          description: The line that it stands in.
        text:
          type: string
          description: A stretch of that line.
      required:
      - line
      - text
    Preview:
      type: object
      properties:
        encoding:
          type: string
          description: A leading candidate; the winner comes first.
        confidence:
          type: number
          description: The probability that it is the right one.
          minimum: 0
          maximum: 1
        names:
          description: Its name in each runtime.
          $ref: '#/components/schemas/Names'
        passages:
          description: The same passages in every preview.
          type: array
          items:
            $ref: '#/components/schemas/Passage'
      required:
      - confidence
      - encoding
      - names
      - passages
    Character:
      type: object
      properties:
        column:
          type: integer
          description: In code points, from 1.
        character:
          type: string
          description: A character beyond ASCII.
        bytes:
          type: string
          description: Its bytes, in hex.
      required:
      - bytes
      - character
      - column
    Line:
      type: object
      properties:
        number:
          type: integer
          description: From 1.
        text:
          type: string
          description: The line, without its ending.
        truncated:
          type: boolean
          description: Whether `text` is only the start of the line.
        ending:
          type:
          - string
          - 'null'
          description: Null if it has none.
          enum:
          - lf
          - crlf
          - cr
          - null
        characters:
          description: The characters beyond ASCII.
          type: array
          items:
            $ref: '#/components/schemas/Character'
      required:
      - characters
      - ending
      - number
      - text
      - truncated
    Change:
      type: object
      properties:
        line:
          type: integer
          description: The line that the word stands in.
        before:
          type: string
          description: The word as the input has it.
        after:
          type:
          - string
          - 'null'
          description: The word mended; null where too much is lost.
      required:
      - after
      - before
      - line
    Excerpt:
      type: object
      properties:
        offset:
          type: integer
          description: In bytes from the start of the input.
        line:
          type: integer
          description: The line of that byte.
        before:
          type: string
          description: The text before it, starting with `…` if the line is cut.
        character:
          type: string
          description: The character at the offset; empty at the end of the input.
        bytes:
          type: string
          description: That character's bytes, in hex.
        after:
          type: string
          description: The text after it, ending with `…` if the line is cut.
      required:
      - after
      - before
      - bytes
      - character
      - line
      - offset
    Padding:
      type: object
      properties:
        byte:
          type: string
          description: '`00` for NUL, or `1A` for Ctrl-Z.'
        count:
          type: integer
          description: How many there are.
      required:
      - byte
      - count
    Explanation:
      type: object
      properties:
        reasons:
          type: array
          description: Sentences, from the evidence that decided.
          items:
            type: string
        reason_lines:
          type: array
          description: Each reason's line, or null.
          items:
            type:
            - integer
            - 'null'
        bytes:
          description: The commonest bytes above 7F.
          type: array
          items:
            $ref: '#/components/schemas/ByteRow'
        previews:
          description: How each leading candidate reads the text.
          type: array
          items:
            $ref: '#/components/schemas/Preview'
        lines:
          description: The first 200 lines.
          type: array
          items:
            $ref: '#/components/schemas/Line'
        parts:
          description: For each of the verdict's `parts`, passages of its own, in its own encoding.
          type: array
          items:
            $ref: '#/components/schemas/Preview'
        changes:
          description: Some of the garbled words, before and after mending.
          type: array
          items:
            $ref: '#/components/schemas/Change'
        excerpts:
          description: The places of notes, parts and reasons, where the scan kept those bytes.
          type: array
          items:
            $ref: '#/components/schemas/Excerpt'
        padding:
          description: What follows the text, in the order of the input.
          type: array
          items:
            $ref: '#/components/schemas/Padding'
      required:
      - bytes
      - changes
      - excerpts
      - lines
      - padding
      - parts
      - previews
      - reason_lines
      - reasons
    Part:
      type: object
      properties:
        encoding:
          type: string
          description: The encoding of this part.
        names:
          description: Its name in each runtime.
          $ref: '#/components/schemas/Names'
        confidence:
          type: number
          description: The probability that it gives this part's text.
          minimum: 0
          maximum: 1
        bytes:
          type: integer
          description: How many bytes of the input are in it.
        offset:
          type: integer
          description: Its first byte, from the start of the input.
        lines:
          type: array
          description: Its first 100 ranges of lines, each first to last. ASCII lines belong to no part.
          items:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: integer
      required:
      - bytes
      - confidence
      - encoding
      - lines
      - names
      - offset
    Garbled:
      type: object
      properties:
        written_in:
          type: string
          description: The encoding that the text was written in.
        read_as:
          type: array
          description: What it was misread as, one for each layer.
          items:
            type: string
        confidence:
          type: number
          description: The probability that the text is garbled so.
          minimum: 0
          maximum: 1
      required:
      - confidence
      - read_as
      - written_in
    Verdict:
      type: object
      properties:
        kind:
          type: string
          description: For `binary` and `empty`, `encoding`, `label`, `names` and `text` are null.
          enum:
          - text
          - binary
          - empty
        encoding:
          type:
          - string
          - 'null'
          description: The WHATWG name where there is one, else IANA's.
        label:
          type:
          - string
          - 'null'
          description: A name to show to people.
        names:
          description: What to pass to each runtime to decode the input from its first byte.
          anyOf:
          - $ref: '#/components/schemas/Names'
          - type: 'null'
        confidence:
          type: number
          description: The probability that `encoding` gives the text that was written, for the bytes examined.
            For binary and empty input, that `kind` is right. For a conversion, that the output is right.
          minimum: 0
          maximum: 1
        weak:
          type: boolean
          description: A guess from under 20 bytes above 7F, a confidence under 0.9, or basis `default`.
        basis:
          type: string
          description: What decided. `statistics` is a guess.
          enum:
          - bom
          - structure
          - declaration
          - statistics
          - default
        language:
          type:
          - string
          - 'null'
          description: An ISO 639-1 code; null where there is too little to tell.
        equivalents:
          type: array
          description: Other encodings that give the same text.
          items:
            type: string
        alternatives:
          description: The best readings that give a different text, at most five.
          type: array
          items:
            $ref: '#/components/schemas/Alternative'
        bom:
          description: The byte order marks at the start.
          anyOf:
          - $ref: '#/components/schemas/Bom'
          - type: 'null'
        declared:
          description: What the input or its transport says of itself.
          anyOf:
          - $ref: '#/components/schemas/Declared'
          - type: 'null'
        format:
          type:
          - string
          - 'null'
          description: 'For binary input: `gzip`, `zip`, `pdf`, `png` and the like.'
        notes:
          description: Things to know about the input.
          type: array
          items:
            $ref: '#/components/schemas/Note'
        sample:
          description: How much was examined.
          $ref: '#/components/schemas/Sample'
        text:
          description: Counts over the examined text.
          anyOf:
          - $ref: '#/components/schemas/Text'
          - type: 'null'
        explanation:
          description: Only with `explain=true`.
          $ref: '#/components/schemas/Explanation'
        media_type:
          type:
          - string
          - 'null'
          description: For binary input, where known. It tells xlsx from other zips.
        parts:
          description: Empty unless the input is mixed. Then one for each encoding, largest first.
          type: array
          items:
            $ref: '#/components/schemas/Part'
        garbled:
          description: The commonest misreading in garbled text.
          anyOf:
          - $ref: '#/components/schemas/Garbled'
          - type: 'null'
        profile:
          type: string
          description: 'Only with the option `profile`: that, with this input learned. Keep it.'
      required:
      - alternatives
      - basis
      - bom
      - confidence
      - declared
      - encoding
      - equivalents
      - format
      - garbled
      - kind
      - label
      - language
      - media_type
      - names
      - notes
      - parts
      - sample
      - text
      - weak
    Problem:
      type: object
      properties:
        title:
          type: string
          description: What the code means.
        status:
          type: integer
          description: The HTTP status of the code.
        code:
          type: string
          description: 'Stable: program against this.'
          enum:
          - broken_body
          - broken_archive
          - unauthorized
          - url_not_allowed
          - not_found
          - method_not_allowed
          - too_slow
          - too_large
          - unsupported_coding
          - invalid_option
          - no_candidate
          - not_text
          - low_confidence
          - undecodable
          - mixed_encodings
          - broken_records
          - has_note
          - bad_member
          - no_member
          - internal_error
          - origin_failed
          - busy
          - origin_too_slow
          - no_space
        detail:
          type: string
          description: The cause, for a person.
        offset:
          type: integer
          description: 'Where a refusal has a place: its first byte, from the start of the input.'
        line:
          type: integer
          description: The line of that byte.
        verdict:
          description: 'For a refused conversion: what was detected.'
          $ref: '#/components/schemas/Verdict'
        origin_status:
          type: integer
          description: 'For `origin_failed`: the origin''s status, if it gave one.'
      required:
      - code
      - detail
      - status
      - title
    UrlRequest:
      type: object
      properties:
        url:
          type: string
          description: An http or https URL. Its path and query go out unchanged.
        fallback:
          type:
          - string
          - 'null'
          description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        include:
          type:
          - array
          - 'null'
          description: Consider only these encodings. Comma-separated or repeated.
          items:
            type: string
        exclude:
          type:
          - array
          - 'null'
          description: Never answer with these encodings. Comma-separated or repeated.
          items:
            type: string
        language:
          type:
          - array
          - 'null'
          description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or
            repeated.
          items:
            type: string
        charset:
          type:
          - string
          - 'null'
          description: The encoding that the sender or the transport declared.
        profile:
          type:
          - string
          - 'null'
          description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        explain:
          type:
          - boolean
          - 'null'
          default: false
          description: Add the reasons, and the text in each leading candidate.
        scan:
          type:
          - string
          - 'null'
          default: sample
          description: Examine the first 64 KB, or every byte. A conversion always scans in full.
          enum:
          - sample
          - full
        unpack:
          type:
          - boolean
          - 'null'
          default: false
          description: Look inside gzip, bzip2, xz and Zstandard.
        member:
          type:
          - string
          - 'null'
          description: The input is a zip or tar archive, and this member is the file.
      required:
      - url
      additionalProperties: false
    Source:
      type: object
      properties:
        url:
          type: string
          description: The final URL, without query or credentials.
        status:
          type: integer
          description: 'The origin''s status: 206 if it honoured Range, 416 for an empty file.'
        content_type:
          type:
          - string
          - 'null'
          description: The origin's Content-Type.
        filename:
          type:
          - string
          - 'null'
          description: The name in the origin's Content-Disposition, without folders.
      required:
      - content_type
      - filename
      - status
      - url
    UrlVerdict:
      type: object
      properties:
        kind:
          type: string
          description: For `binary` and `empty`, `encoding`, `label`, `names` and `text` are null.
          enum:
          - text
          - binary
          - empty
        encoding:
          type:
          - string
          - 'null'
          description: The WHATWG name where there is one, else IANA's.
        label:
          type:
          - string
          - 'null'
          description: A name to show to people.
        names:
          description: What to pass to each runtime to decode the input from its first byte.
          anyOf:
          - $ref: '#/components/schemas/Names'
          - type: 'null'
        confidence:
          type: number
          description: The probability that `encoding` gives the text that was written, for the bytes examined.
            For binary and empty input, that `kind` is right. For a conversion, that the output is right.
          minimum: 0
          maximum: 1
        weak:
          type: boolean
          description: A guess from under 20 bytes above 7F, a confidence under 0.9, or basis `default`.
        basis:
          type: string
          description: What decided. `statistics` is a guess.
          enum:
          - bom
          - structure
          - declaration
          - statistics
          - default
        language:
          type:
          - string
          - 'null'
          description: An ISO 639-1 code; null where there is too little to tell.
        equivalents:
          type: array
          description: Other encodings that give the same text.
          items:
            type: string
        alternatives:
          description: The best readings that give a different text, at most five.
          type: array
          items:
            $ref: '#/components/schemas/Alternative'
        bom:
          description: The byte order marks at the start.
          anyOf:
          - $ref: '#/components/schemas/Bom'
          - type: 'null'
        declared:
          description: What the input or its transport says of itself.
          anyOf:
          - $ref: '#/components/schemas/Declared'
          - type: 'null'
        format:
          type:
          - string
          - 'null'
          description: 'For binary input: `gzip`, `zip`, `pdf`, `png` and the like.'
        notes:
          description: Things to know about the input.
          type: array
          items:
            $ref: '#/components/schemas/Note'
        sample:
          description: How much was examined.
          $ref: '#/components/schemas/Sample'
        text:
          description: Counts over the examined text.
          anyOf:
          - $ref: '#/components/schemas/Text'
          - type: 'null'
        explanation:
          description: Only with `explain=true`.
          $ref: '#/components/schemas/Explanation'
        media_type:
          type:
          - string
          - 'null'
          description: For binary input, where known. It tells xlsx from other zips.
        parts:
          description: Empty unless the input is mixed. Then one for each encoding, largest first.
          type: array
          items:
            $ref: '#/components/schemas/Part'
        garbled:
          description: The commonest misreading in garbled text.
          anyOf:
          - $ref: '#/components/schemas/Garbled'
          - type: 'null'
        profile:
          type: string
          description: 'Only with the option `profile`: that, with this input learned. Keep it.'
        source:
          description: Where the bytes came from.
          $ref: '#/components/schemas/Source'
      required:
      - alternatives
      - basis
      - bom
      - confidence
      - declared
      - encoding
      - equivalents
      - format
      - garbled
      - kind
      - label
      - language
      - media_type
      - names
      - notes
      - parts
      - sample
      - source
      - text
      - weak
    BatchResult:
      type: object
      properties:
        filename:
          type:
          - string
          - 'null'
          description: As the client sent it, or a member's path in its archive.
        filename_bytes:
          type: string
          description: In base64, where a member's name could not be decoded.
        verdict:
          description: Null if there is an error.
          anyOf:
          - $ref: '#/components/schemas/Verdict'
          - type: 'null'
        error:
          description: Null if there is a verdict.
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
      required:
      - error
      - filename
      - verdict
    Batch:
      type: object
      properties:
        profile:
          type: string
          description: 'Only with the option `profile`: that, with all these files learned. Keep it.'
        results:
          description: One for each file, in the order sent.
          type: array
          items:
            $ref: '#/components/schemas/BatchResult'
      required:
      - results
    FilenameEncoding:
      type: object
      properties:
        encoding:
          type: string
          description: What the names were decoded as.
        confidence:
          type: number
          description: The probability that it gives the right names; 1 if the option gave it.
          minimum: 0
          maximum: 1
      required:
      - confidence
      - encoding
    Archive:
      type: object
      properties:
        filename_encoding:
          description: For names not marked as UTF-8. Null if those are all ASCII.
          anyOf:
          - $ref: '#/components/schemas/FilenameEncoding'
          - type: 'null'
        profile:
          type: string
          description: 'Only with the option `profile`: that, with all these files learned. Keep it.'
        results:
          description: One for each member that is not a folder, in the archive's order.
          type: array
          items:
            $ref: '#/components/schemas/BatchResult'
      required:
      - filename_encoding
      - results
    ConvertUrlRequest:
      type: object
      properties:
        url:
          type: string
          description: An http or https URL. Its path and query go out unchanged.
        fallback:
          type:
          - string
          - 'null'
          description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        include:
          type:
          - array
          - 'null'
          description: Consider only these encodings. Comma-separated or repeated.
          items:
            type: string
        exclude:
          type:
          - array
          - 'null'
          description: Never answer with these encodings. Comma-separated or repeated.
          items:
            type: string
        language:
          type:
          - array
          - 'null'
          description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or
            repeated.
          items:
            type: string
        charset:
          type:
          - string
          - 'null'
          description: The encoding that the sender or the transport declared.
        profile:
          type:
          - string
          - 'null'
          description: 'What is known of the sender: `new`, or the `profile` of an earlier answer.'
        explain:
          type:
          - boolean
          - 'null'
          default: false
          description: Add the reasons, and the text in each leading candidate.
        scan:
          type:
          - string
          - 'null'
          default: sample
          description: Examine the first 64 KB, or every byte. A conversion always scans in full.
          enum:
          - sample
          - full
        unpack:
          type:
          - boolean
          - 'null'
          default: false
          description: Look inside gzip, bzip2, xz and Zstandard.
        member:
          type:
          - string
          - 'null'
          description: The input is a zip or tar archive, and this member is the file.
        encoding:
          type:
          - string
          - 'null'
          description: Skip detection and decode as this.
        errors:
          type:
          - string
          - 'null'
          default: strict
          description: 'What to do with bytes that are not in the input''s encoding: refuse the input, write U+FFFD,
            or read each part in its own encoding.'
          enum:
          - strict
          - replace
          - repair
        min_confidence:
          type:
          - number
          - 'null'
          description: Refuse less certain output. The default is 0.5, or 0 with `encoding` or `errors=replace`.
          minimum: 0
          maximum: 1
        line_endings:
          type:
          - string
          - 'null'
          default: auto
          description: '`auto` turns EBCDIC''s NL into LF and keeps the rest. Or keep, or rewrite, them all.'
          enum:
          - auto
          - keep
          - lf
          - crlf
        record_length:
          type:
          - integer
          - 'null'
          description: The input is records of this many bytes with no line endings. Each becomes a line.
          minimum: 1
        ungarble:
          type:
          - boolean
          - 'null'
          default: false
          description: Mend text that an earlier program misread, such as KÃ¶ln.
        fail_on:
          type:
          - array
          - 'null'
          description: Refuse output that has any of these notes. `damage` stands for all that mean wrong or lost
            text. Comma-separated or repeated.
          items:
            type: string
      required:
      - url
      additionalProperties: false
    MendRequest:
      type: object
      properties:
        values:
          type: array
          description: Short texts with one origin, such as a column. At most 16 MiB in all.
          maxItems: 100000
          items:
            type:
            - string
            - 'null'
        fallback:
          type:
          - string
          - 'null'
          description: 'Your local code page: it wins where the bytes cannot decide, and is favoured.'
        include:
          type:
          - array
          - 'null'
          description: Consider only these encodings. Comma-separated or repeated.
          items:
            type: string
        exclude:
          type:
          - array
          - 'null'
          description: Never answer with these encodings. Comma-separated or repeated.
          items:
            type: string
        language:
          type:
          - array
          - 'null'
          description: ISO 639-1 codes that the text is probably in. A prior, never a filter. Comma-separated or
            repeated.
          items:
            type: string
        min_confidence:
          type:
          - number
          - 'null'
          description: A less certain value is `unsure`. The default is 0.95.
          minimum: 0
          maximum: 1
      required:
      - values
      additionalProperties: false
    Value:
      type: object
      properties:
        status:
          type: string
          description: '`unsure` is below `min_confidence`, or has lost letters.'
          enum:
          - clean
          - mended
          - unsure
        text:
          type:
          - string
          - 'null'
          description: The result. If unsure, the value as it came. Null for a null.
        guess:
          type:
          - string
          - 'null'
          description: The best text, however unsure.
        confidence:
          type: number
          description: The probability that `guess` is right.
          minimum: 0
          maximum: 1
        lost:
          type: integer
          description: How many letters of `guess` could not be brought back.
          minimum: 0
      required:
      - confidence
      - guess
      - lost
      - status
      - text
    Values:
      type: object
      properties:
        values:
          description: One for each value, in the order sent.
          type: array
          items:
            $ref: '#/components/schemas/Value'
      required:
      - values
    Encoding:
      type: object
      properties:
        encoding:
          type: string
          description: Its name in verdicts.
        names:
          description: Its name in each runtime.
          $ref: '#/components/schemas/Names'
        languages:
          type: array
          description: ISO 639-1 codes of the languages modelled in it.
          items:
            type: string
      required:
      - encoding
      - languages
      - names
    Encodings:
      type: object
      properties:
        encodings:
          description: Commonest first.
          type: array
          items:
            $ref: '#/components/schemas/Encoding'
      required:
      - encodings
    Status:
      type: object
      properties:
        status:
          type: string
          description: Always `ok`.
      required:
      - status
  examples:
    broken_body:
      value:
        title: The request is cut off or malformed
        status: 400
        code: broken_body
        detail: The body ended after 1,024 of 4,096 bytes.
    broken_archive:
      value:
        title: The archive is damaged or cut
        status: 400
        code: broken_archive
        detail: The gzip data is cut off before its end.
    unauthorized:
      value:
        title: The bearer token is missing or wrong
        status: 401
        code: unauthorized
        detail: The service needs its bearer token.
    url_not_allowed:
      value:
        title: The service may not fetch this URL
        status: 403
        code: url_not_allowed
        detail: localhost has no public address, and BYTETELL_URL_ALLOW does not list it.
    not_found:
      value:
        title: No such route
        status: 404
        code: not_found
        detail: Nothing is at /v1/encoding.
    method_not_allowed:
      value:
        title: The route does not take this method
        status: 405
        code: method_not_allowed
        detail: /v1/detect takes OPTIONS, POST, not GET.
    too_slow:
      value:
        title: The upload did not arrive in time
        status: 408
        code: too_slow
        detail: The sample did not arrive within 30 s.
    too_large:
      value:
        title: The input is over a limit
        status: 413
        code: too_large
        detail: A batch may have at most 1,000 files.
    unsupported_coding:
      value:
        title: The content or transfer coding is not supported
        status: 415
        code: unsupported_coding
        detail: The only Content-Encoding that bytetell reads is gzip, and the only Transfer-Encoding chunked.
    invalid_option:
      value:
        title: An option is unknown or has a bad value
        status: 422
        code: invalid_option
        detail: 'Option ''fallback'': ''cp9999'' is not an encoding that bytetell knows.'
    no_candidate:
      value:
        title: No allowed encoding can read the input
        status: 422
        code: no_candidate
        detail: No allowed encoding can read the input.
    not_text:
      value:
        title: The input is binary
        status: 422
        code: not_text
        detail: The input is binary.
    low_confidence:
      value:
        title: The guess is less certain than min_confidence
        status: 422
        code: low_confidence
        detail: The confidence is 0.997, below min_confidence.
        verdict:
          kind: text
          encoding: windows-1252
          label: Windows-1252 or ISO 8859-1
          names:
            python: cp1252
            iconv: CP1252
            java: windows-1252
            whatwg: windows-1252
            postgresql: WIN1252
            windows: 1252
          confidence: 0.997
          weak: true
          basis: statistics
          language: fr
          equivalents:
          - ISO-8859-1
          - ISO-8859-15
          alternatives:
          - encoding: macintosh
            confidence: 0.002
          bom: null
          declared: null
          format: null
          notes:
          - code: few_high_bytes
            severity: info
            message: Only 1 byte is above 7F.
            count: 1
            offset: 3
            line: 1
          sample:
            bytes: 14
            complete: true
          text:
            lines: 1
            characters: 12
            longest_line: 12
            high_bytes: 1
            tabs: 0
            form_feeds: 0
            line_endings:
              lf: 0
              crlf: 1
              cr: 0
          media_type: null
          parts: []
          garbled: null
    undecodable:
      value:
        title: A byte is no character in the encoding
        status: 422
        code: undecodable
        detail: Byte E9 at offset 3, in line 1, is not UTF-8.
        offset: 3
        line: 1
    mixed_encodings:
      value:
        title: The input has parts in different encodings
        status: 422
        code: mixed_encodings
        detail: The input has parts in windows-1252 and windows-1251.
        offset: 5120
        line: 301
    has_note:
      value:
        title: The output has a note that fail_on names
        status: 422
        code: has_note
        detail: It has the note few_high_bytes.
        offset: 3
        line: 1
        verdict:
          kind: text
          encoding: windows-1252
          label: Windows-1252 or ISO 8859-1
          names:
            python: cp1252
            iconv: CP1252
            java: windows-1252
            whatwg: windows-1252
            postgresql: WIN1252
            windows: 1252
          confidence: 0.997
          weak: true
          basis: statistics
          language: fr
          equivalents:
          - ISO-8859-1
          - ISO-8859-15
          alternatives:
          - encoding: macintosh
            confidence: 0.002
          bom: null
          declared: null
          format: null
          notes:
          - code: few_high_bytes
            severity: info
            message: Only 1 byte is above 7F.
            count: 1
            offset: 3
            line: 1
          sample:
            bytes: 14
            complete: true
          text:
            lines: 1
            characters: 12
            longest_line: 12
            high_bytes: 1
            tabs: 0
            form_feeds: 0
            line_endings:
              lf: 0
              crlf: 1
              cr: 0
          media_type: null
          parts: []
          garbled: null
    broken_records:
      value:
        title: The input is not records of record_length bytes
        status: 422
        code: broken_records
        detail: The input has 250 bytes, which is no whole number of records of 80.
    bad_member:
      value:
        title: An archive's member is encrypted, not a file, or named outside the archive
        status: 422
        code: bad_member
        detail: The member is encrypted.
    no_member:
      value:
        title: The input has no member of that name
        status: 422
        code: no_member
        detail: The archive has no member 'b.csv'. It holds 'a.csv'.
    internal_error:
      value:
        title: The service has a fault
        status: 500
        code: internal_error
        detail: The service's log has the cause.
    origin_failed:
      value:
        title: The origin did not deliver the file
        status: 502
        code: origin_failed
        detail: The origin answered with status 404.
        origin_status: 404
    busy:
      value:
        title: The service has no room for this request now
        status: 503
        code: busy
        detail: The service is working on as many long jobs as it may. Try again shortly.
    origin_too_slow:
      value:
        title: The origin did not deliver in time
        status: 504
        code: origin_too_slow
        detail: The sample did not arrive within 10 s.
    no_space:
      value:
        title: The disk for conversions is full
        status: 507
        code: no_space
        detail: There is no room for the temporary file.
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed if BYTETELL_TOKEN is set.
