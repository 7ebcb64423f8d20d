openapi: 3.0.3
info:
  title: hcom-server
  version: 0.1.0
  description: A message bus and handoff store for coding agents.
paths:
  /api/v1/agents/:
    get:
      operationId: list_agents
      description: Agents on every device, in the order in which they first started.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: device
        schema:
          type: array
          items:
            type: string
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      - in: query
        name: status
        schema:
          type: array
          items:
            type: string
            enum:
            - active
            - blocked
            - inactive
            - listening
            - stopped
        description: By default, all but stopped.
      - in: query
        name: tag
        schema:
          type: array
          items:
            type: string
      tags:
      - agents
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        address:
                          type: string
                        base_name:
                          type: string
                        tag:
                          type: string
                          nullable: true
                        device:
                          type: string
                        parent_name:
                          type: string
                          nullable: true
                        status:
                          type: string
                        status_context:
                          type: string
                        status_detail:
                          type: string
                        status_age_seconds:
                          type: integer
                        unread_count:
                          type: integer
                        tool:
                          type: string
                        directory:
                          type: string
                        session_id:
                          type: string
                          nullable: true
                        wakeable:
                          type: boolean
                        muted:
                          type: boolean
                        created_at:
                          type: string
                          format: date-time
                      required:
                      - address
                      - base_name
                      - created_at
                      - device
                      - directory
                      - muted
                      - name
                      - parent_name
                      - session_id
                      - status
                      - status_age_seconds
                      - status_context
                      - status_detail
                      - tag
                      - tool
                      - unread_count
                      - wakeable
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: start_agent
      description: Start an agent on this device. A stopped name comes back with its
        unread mail.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - agents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StartBody'
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  address:
                    type: string
                  base_name:
                    type: string
                  tag:
                    type: string
                    nullable: true
                  device:
                    type: string
                  parent_name:
                    type: string
                    nullable: true
                  status:
                    type: string
                  status_context:
                    type: string
                  status_detail:
                    type: string
                  status_age_seconds:
                    type: integer
                  unread_count:
                    type: integer
                  tool:
                    type: string
                  directory:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                required:
                - address
                - base_name
                - created_at
                - device
                - directory
                - muted
                - name
                - parent_name
                - session_id
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - tag
                - tool
                - unread_count
                - wakeable
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/agents/{name}/:
    get:
      operationId: get_agent
      description: One agent, by name or name:DEVICE.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - agents
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  address:
                    type: string
                  base_name:
                    type: string
                  tag:
                    type: string
                    nullable: true
                  device:
                    type: string
                  parent_name:
                    type: string
                    nullable: true
                  status:
                    type: string
                  status_context:
                    type: string
                  status_detail:
                    type: string
                  status_age_seconds:
                    type: integer
                  unread_count:
                    type: integer
                  tool:
                    type: string
                  directory:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                required:
                - address
                - base_name
                - created_at
                - device
                - directory
                - muted
                - name
                - parent_name
                - session_id
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - tag
                - tool
                - unread_count
                - wakeable
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/agents/{name}/status/:
    post:
      operationId: report_status
      description: Report what an agent is doing. Going idle tells those whose requests
        it has read and not answered.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - agents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StatusBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '204':
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/agents/{name}/stop/:
    post:
      operationId: stop_agent
      description: Stop an agent and its subagents. Their unread mail is kept.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - agents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/StopBody'
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  address:
                    type: string
                  base_name:
                    type: string
                  tag:
                    type: string
                    nullable: true
                  device:
                    type: string
                  parent_name:
                    type: string
                    nullable: true
                  status:
                    type: string
                  status_context:
                    type: string
                  status_detail:
                    type: string
                  status_age_seconds:
                    type: integer
                  unread_count:
                    type: integer
                  tool:
                    type: string
                  directory:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                required:
                - address
                - base_name
                - created_at
                - device
                - directory
                - muted
                - name
                - parent_name
                - session_id
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - tag
                - tool
                - unread_count
                - wakeable
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/agents/{name}/transcript/:
    get:
      operationId: read_transcript
      description: An agent's exchanges, oldest first. Only for its own device and
        for staff.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: detail
        schema:
          enum:
          - normal
          - full
          - detailed
          type: string
          x-spec-enum-id: d83a363df38c52db
          default: normal
          minLength: 1
        description: |-
          * `normal` - normal
          * `full` - full
          * `detailed` - detailed
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      - in: query
        name: range
        schema:
          type: string
          minLength: 1
        description: 7, 7-9 or 7-.
      tags:
      - agents
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        position:
                          type: integer
                        timestamp:
                          type: string
                        detail:
                          type: string
                        user:
                          type: string
                        action:
                          type: string
                        answer:
                          type: string
                        files:
                          type: array
                          items:
                            type: string
                        tools:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              is_error:
                                type: boolean
                              file:
                                type: string
                              command:
                                type: string
                              input:
                                type: string
                              output:
                                type: string
                              exit_code:
                                type: integer
                            required:
                            - is_error
                            - name
                        edits:
                          type: array
                          items:
                            type: object
                            properties:
                              file:
                                type: string
                              diff:
                                type: string
                            required:
                            - diff
                            - file
                        errors:
                          type: array
                          items:
                            type: object
                            properties:
                              tool:
                                type: string
                              content:
                                type: string
                            required:
                            - content
                            - tool
                        injected:
                          type: array
                          items:
                            type: string
                        redacted:
                          type: boolean
                      required:
                      - action
                      - detail
                      - files
                      - position
                      - redacted
                      - timestamp
                      - tools
                      - user
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: upload_transcript
      description: Add to an agent's transcript. Safe to repeat. Credentials are masked
        before they are stored.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - agents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TranscriptBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  masked:
                    type: integer
                  outlived_agent:
                    type: boolean
                required:
                - masked
                - outlived_agent
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/:
    get:
      operationId: list_bundles
      description: Bundles, newest first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: after
        schema:
          type: integer
        description: Bundles with a higher event id.
      - in: query
        name: agent
        schema:
          type: array
          items:
            type: string
        description: 'The author: a name, or name:DEVICE.'
      - in: query
        name: before
        schema:
          type: integer
        description: Bundles with a lower event id.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: extends
        schema:
          type: array
          items:
            type: string
        description: Bundles that extend this one.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        bundle_id:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        title:
                          type: string
                        description:
                          type: string
                        created_by:
                          type: string
                        author_kind:
                          type: string
                        extends:
                          type: string
                          nullable: true
                        depth:
                          type: integer
                        refs:
                          type: object
                          properties:
                            events:
                              type: array
                              items:
                                type: string
                            files:
                              type: array
                              items:
                                type: string
                            transcript:
                              type: array
                              items:
                                type: object
                                properties:
                                  range:
                                    type: string
                                  detail:
                                    type: string
                                required:
                                - detail
                                - range
                          required:
                          - events
                          - files
                          - transcript
                        event_count:
                          type: integer
                        file_count:
                          type: integer
                        exchange_count:
                          type: integer
                        transcript_of:
                          type: string
                          nullable: true
                        commit:
                          type: string
                          nullable: true
                        branch:
                          type: string
                          nullable: true
                        imported:
                          type: boolean
                        redacted:
                          type: boolean
                      required:
                      - author_kind
                      - branch
                      - bundle_id
                      - commit
                      - created_by
                      - depth
                      - description
                      - event_count
                      - event_id
                      - exchange_count
                      - extends
                      - file_count
                      - imported
                      - redacted
                      - refs
                      - timestamp
                      - title
                      - transcript_of
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: create_bundle
      description: Make a bundle. Its events, exchanges and snapshots are frozen now,
        with credentials masked.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BundleBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  bundle_id:
                    type: string
                  event_id:
                    type: integer
                  warnings:
                    type: array
                    items:
                      type: string
                required:
                - bundle_id
                - event_id
                - warnings
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/:
    get:
      operationId: get_bundle
      description: A bundle and the size of its text. `id` is its id, a prefix of
        that, or its event's id.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  bundle_id:
                    type: string
                  event_id:
                    type: integer
                  timestamp:
                    type: string
                    format: date-time
                  title:
                    type: string
                  description:
                    type: string
                  created_by:
                    type: string
                  author_kind:
                    type: string
                  extends:
                    type: string
                    nullable: true
                  depth:
                    type: integer
                  refs:
                    type: object
                    properties:
                      events:
                        type: array
                        items:
                          type: string
                      files:
                        type: array
                        items:
                          type: string
                      transcript:
                        type: array
                        items:
                          type: object
                          properties:
                            range:
                              type: string
                            detail:
                              type: string
                          required:
                          - detail
                          - range
                    required:
                    - events
                    - files
                    - transcript
                  event_count:
                    type: integer
                  file_count:
                    type: integer
                  exchange_count:
                    type: integer
                  transcript_of:
                    type: string
                    nullable: true
                  commit:
                    type: string
                    nullable: true
                  branch:
                    type: string
                    nullable: true
                  imported:
                    type: boolean
                  redacted:
                    type: boolean
                  tokens:
                    type: integer
                  tokens_with_contents:
                    type: integer
                required:
                - author_kind
                - branch
                - bundle_id
                - commit
                - created_by
                - depth
                - description
                - event_count
                - event_id
                - exchange_count
                - extends
                - file_count
                - imported
                - redacted
                - refs
                - timestamp
                - title
                - tokens
                - tokens_with_contents
                - transcript_of
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/chain/:
    get:
      operationId: get_chain
      description: The bundle, and then its ancestors.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        bundle_id:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        title:
                          type: string
                        description:
                          type: string
                        created_by:
                          type: string
                        author_kind:
                          type: string
                        extends:
                          type: string
                          nullable: true
                        depth:
                          type: integer
                        refs:
                          type: object
                          properties:
                            events:
                              type: array
                              items:
                                type: string
                            files:
                              type: array
                              items:
                                type: string
                            transcript:
                              type: array
                              items:
                                type: object
                                properties:
                                  range:
                                    type: string
                                  detail:
                                    type: string
                                required:
                                - detail
                                - range
                          required:
                          - events
                          - files
                          - transcript
                        event_count:
                          type: integer
                        file_count:
                          type: integer
                        exchange_count:
                          type: integer
                        transcript_of:
                          type: string
                          nullable: true
                        commit:
                          type: string
                          nullable: true
                        branch:
                          type: string
                          nullable: true
                        imported:
                          type: boolean
                        redacted:
                          type: boolean
                      required:
                      - author_kind
                      - branch
                      - bundle_id
                      - commit
                      - created_by
                      - depth
                      - description
                      - event_count
                      - event_id
                      - exchange_count
                      - extends
                      - file_count
                      - imported
                      - redacted
                      - refs
                      - timestamp
                      - title
                      - transcript_of
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/chain/expand/:
    get:
      operationId: expand_chain
      description: All that a bundle and its ancestors hold, oldest first, with nothing
        repeated.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: contents
        schema:
          type: boolean
          default: false
        description: Include each saved file's text.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        bundle_id:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        title:
                          type: string
                        description:
                          type: string
                        created_by:
                          type: string
                        author_kind:
                          type: string
                        extends:
                          type: string
                          nullable: true
                        depth:
                          type: integer
                        refs:
                          type: object
                          properties:
                            events:
                              type: array
                              items:
                                type: string
                            files:
                              type: array
                              items:
                                type: string
                            transcript:
                              type: array
                              items:
                                type: object
                                properties:
                                  range:
                                    type: string
                                  detail:
                                    type: string
                                required:
                                - detail
                                - range
                          required:
                          - events
                          - files
                          - transcript
                        event_count:
                          type: integer
                        file_count:
                          type: integer
                        exchange_count:
                          type: integer
                        transcript_of:
                          type: string
                          nullable: true
                        commit:
                          type: string
                          nullable: true
                        branch:
                          type: string
                          nullable: true
                        imported:
                          type: boolean
                        redacted:
                          type: boolean
                        files:
                          type: array
                          items:
                            type: object
                            properties:
                              path:
                                type: string
                              given:
                                type: string
                              line_ranges:
                                type: array
                                items:
                                  type: array
                                  items:
                                    type: integer
                              size:
                                type: integer
                                nullable: true
                              lines:
                                type: integer
                              modified_at:
                                type: string
                                format: date-time
                                nullable: true
                              executable:
                                type: boolean
                              git_status:
                                type: string
                              sha256:
                                type: string
                              lf_sha256:
                                type: string
                              saved:
                                type: boolean
                              saved_sha256:
                                type: string
                                nullable: true
                              diff_sha256:
                                type: string
                                nullable: true
                              masked:
                                type: integer
                              omitted:
                                type: string
                              note:
                                type: string
                              diff:
                                type: string
                              excerpts:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    first:
                                      type: integer
                                    last:
                                      type: integer
                                    text:
                                      type: string
                                  required:
                                  - first
                                  - last
                                  - text
                              text:
                                type: string
                            required:
                            - diff_sha256
                            - executable
                            - git_status
                            - given
                            - lf_sha256
                            - line_ranges
                            - lines
                            - masked
                            - modified_at
                            - note
                            - omitted
                            - path
                            - saved
                            - saved_sha256
                            - sha256
                            - size
                        transcript:
                          type: array
                          items:
                            type: object
                            properties:
                              range:
                                type: string
                              detail:
                                type: string
                              exchanges:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    position:
                                      type: integer
                                    timestamp:
                                      type: string
                                    detail:
                                      type: string
                                    user:
                                      type: string
                                    action:
                                      type: string
                                    answer:
                                      type: string
                                    files:
                                      type: array
                                      items:
                                        type: string
                                    tools:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          is_error:
                                            type: boolean
                                          file:
                                            type: string
                                          command:
                                            type: string
                                          input:
                                            type: string
                                          output:
                                            type: string
                                          exit_code:
                                            type: integer
                                        required:
                                        - is_error
                                        - name
                                    edits:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          file:
                                            type: string
                                          diff:
                                            type: string
                                        required:
                                        - diff
                                        - file
                                    errors:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          tool:
                                            type: string
                                          content:
                                            type: string
                                        required:
                                        - content
                                        - tool
                                    injected:
                                      type: array
                                      items:
                                        type: string
                                    redacted:
                                      type: boolean
                                  required:
                                  - action
                                  - detail
                                  - files
                                  - position
                                  - redacted
                                  - timestamp
                                  - tools
                                  - user
                            required:
                            - detail
                            - exchanges
                            - range
                        events:
                          type: array
                          items:
                            type: object
                            properties:
                              id:
                                type: integer
                              timestamp:
                                type: string
                                format: date-time
                              type:
                                type: string
                              instance:
                                type: string
                              data:
                                type: object
                                additionalProperties: {}
                            required:
                            - data
                            - id
                            - instance
                            - timestamp
                            - type
                        events_not_found:
                          type: array
                          items:
                            type: string
                      required:
                      - author_kind
                      - branch
                      - bundle_id
                      - commit
                      - created_by
                      - depth
                      - description
                      - event_count
                      - event_id
                      - events
                      - events_not_found
                      - exchange_count
                      - extends
                      - file_count
                      - files
                      - imported
                      - redacted
                      - refs
                      - timestamp
                      - title
                      - transcript
                      - transcript_of
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/compare/:
    get:
      operationId: compare_bundles
      description: Which files another bundle has added, removed, changed or left
        unchanged.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: query
        name: to
        schema:
          type: string
        description: The newer bundle.
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        path:
                          type: string
                        state:
                          type: string
                      required:
                      - path
                      - state
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/copies/:
    post:
      operationId: get_saved_files
      description: Several saved copies in base64, in the order asked for. Stores
        nothing.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PathsBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  contents:
                    type: array
                    items:
                      type: string
                required:
                - contents
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/expand/:
    get:
      operationId: expand_bundle
      description: All that a bundle holds.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: contents
        schema:
          type: boolean
          default: false
        description: Include each saved file's text.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  bundle_id:
                    type: string
                  event_id:
                    type: integer
                  timestamp:
                    type: string
                    format: date-time
                  title:
                    type: string
                  description:
                    type: string
                  created_by:
                    type: string
                  author_kind:
                    type: string
                  extends:
                    type: string
                    nullable: true
                  depth:
                    type: integer
                  refs:
                    type: object
                    properties:
                      events:
                        type: array
                        items:
                          type: string
                      files:
                        type: array
                        items:
                          type: string
                      transcript:
                        type: array
                        items:
                          type: object
                          properties:
                            range:
                              type: string
                            detail:
                              type: string
                          required:
                          - detail
                          - range
                    required:
                    - events
                    - files
                    - transcript
                  event_count:
                    type: integer
                  file_count:
                    type: integer
                  exchange_count:
                    type: integer
                  transcript_of:
                    type: string
                    nullable: true
                  commit:
                    type: string
                    nullable: true
                  branch:
                    type: string
                    nullable: true
                  imported:
                    type: boolean
                  redacted:
                    type: boolean
                  files:
                    type: array
                    items:
                      type: object
                      properties:
                        path:
                          type: string
                        given:
                          type: string
                        line_ranges:
                          type: array
                          items:
                            type: array
                            items:
                              type: integer
                        size:
                          type: integer
                          nullable: true
                        lines:
                          type: integer
                        modified_at:
                          type: string
                          format: date-time
                          nullable: true
                        executable:
                          type: boolean
                        git_status:
                          type: string
                        sha256:
                          type: string
                        lf_sha256:
                          type: string
                        saved:
                          type: boolean
                        saved_sha256:
                          type: string
                          nullable: true
                        diff_sha256:
                          type: string
                          nullable: true
                        masked:
                          type: integer
                        omitted:
                          type: string
                        note:
                          type: string
                        diff:
                          type: string
                        excerpts:
                          type: array
                          items:
                            type: object
                            properties:
                              first:
                                type: integer
                              last:
                                type: integer
                              text:
                                type: string
                            required:
                            - first
                            - last
                            - text
                        text:
                          type: string
                      required:
                      - diff_sha256
                      - executable
                      - git_status
                      - given
                      - lf_sha256
                      - line_ranges
                      - lines
                      - masked
                      - modified_at
                      - note
                      - omitted
                      - path
                      - saved
                      - saved_sha256
                      - sha256
                      - size
                  transcript:
                    type: array
                    items:
                      type: object
                      properties:
                        range:
                          type: string
                        detail:
                          type: string
                        exchanges:
                          type: array
                          items:
                            type: object
                            properties:
                              position:
                                type: integer
                              timestamp:
                                type: string
                              detail:
                                type: string
                              user:
                                type: string
                              action:
                                type: string
                              answer:
                                type: string
                              files:
                                type: array
                                items:
                                  type: string
                              tools:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    is_error:
                                      type: boolean
                                    file:
                                      type: string
                                    command:
                                      type: string
                                    input:
                                      type: string
                                    output:
                                      type: string
                                    exit_code:
                                      type: integer
                                  required:
                                  - is_error
                                  - name
                              edits:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    file:
                                      type: string
                                    diff:
                                      type: string
                                  required:
                                  - diff
                                  - file
                              errors:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    tool:
                                      type: string
                                    content:
                                      type: string
                                  required:
                                  - content
                                  - tool
                              injected:
                                type: array
                                items:
                                  type: string
                              redacted:
                                type: boolean
                            required:
                            - action
                            - detail
                            - files
                            - position
                            - redacted
                            - timestamp
                            - tools
                            - user
                      required:
                      - detail
                      - exchanges
                      - range
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        type:
                          type: string
                        instance:
                          type: string
                        data:
                          type: object
                          additionalProperties: {}
                      required:
                      - data
                      - id
                      - instance
                      - timestamp
                      - type
                  events_not_found:
                    type: array
                    items:
                      type: string
                required:
                - author_kind
                - branch
                - bundle_id
                - commit
                - created_by
                - depth
                - description
                - event_count
                - event_id
                - events
                - events_not_found
                - exchange_count
                - extends
                - file_count
                - files
                - imported
                - redacted
                - refs
                - timestamp
                - title
                - transcript
                - transcript_of
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/export/:
    get:
      operationId: export_bundle
      description: The bundle and its ancestors, as one file that another server can
        import.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/file/:
    get:
      operationId: get_saved_file
      description: One saved copy, byte for byte.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: diff
        schema:
          type: boolean
          default: false
        description: Its uncommitted diff instead.
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: query
        name: path
        schema:
          type: string
          maxLength: 1024
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/files/:
    get:
      operationId: list_bundle_files
      description: 'What a client needs to compare a bundle with a checkout: its commit,
        and each file''s hashes.'
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: chain
        schema:
          type: boolean
          default: false
        description: Its ancestors' too, oldest first.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        bundle_id:
                          type: string
                        checkout:
                          type: object
                          additionalProperties: {}
                        files:
                          type: array
                          items:
                            type: object
                            properties:
                              path:
                                type: string
                              given:
                                type: string
                              line_ranges:
                                type: array
                                items:
                                  type: array
                                  items:
                                    type: integer
                              size:
                                type: integer
                                nullable: true
                              lines:
                                type: integer
                              modified_at:
                                type: string
                                format: date-time
                                nullable: true
                              executable:
                                type: boolean
                              git_status:
                                type: string
                              sha256:
                                type: string
                              lf_sha256:
                                type: string
                              saved:
                                type: boolean
                              saved_sha256:
                                type: string
                                nullable: true
                              diff_sha256:
                                type: string
                                nullable: true
                              masked:
                                type: integer
                              omitted:
                                type: string
                              note:
                                type: string
                              diff:
                                type: string
                              excerpts:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    first:
                                      type: integer
                                    last:
                                      type: integer
                                    text:
                                      type: string
                                  required:
                                  - first
                                  - last
                                  - text
                              text:
                                type: string
                            required:
                            - diff_sha256
                            - executable
                            - git_status
                            - given
                            - lf_sha256
                            - line_ranges
                            - lines
                            - masked
                            - modified_at
                            - note
                            - omitted
                            - path
                            - saved
                            - saved_sha256
                            - sha256
                            - size
                      required:
                      - bundle_id
                      - checkout
                      - files
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/{id}/text/:
    get:
      operationId: read_bundle
      description: The text that `hcom bundle cat` prints, within a budget if you
        give one.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: budget
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: The most tokens, at four bytes each. At least 300.
      - in: query
        name: chain
        schema:
          type: boolean
        description: The whole lineage, oldest first.
      - in: query
        name: contents
        schema:
          type: boolean
        description: Include the saved copies.
      - in: path
        name: id
        schema:
          type: string
        required: true
      - in: query
        name: part
        schema:
          type: string
          maxLength: 200
        description: 'Only this: files, diffs, transcript:3-5, events…'
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: read_bundle_with_drift
      description: The same, telling how your checkout differs. Stores nothing.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReadingBody'
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/contents/:
    post:
      operationId: upload_contents
      description: Upload files and diffs for a bundle to come. Safe to repeat. Any
        that no bundle takes are dropped.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ContentsBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  hashes:
                    type: array
                    items:
                      type: string
                required:
                - hashes
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/contents/missing/:
    post:
      operationId: find_missing_contents
      description: Which of these SHA-256 hashes you have to upload before a snapshot
        can name them.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/HashesBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  hashes:
                    type: array
                    items:
                      type: string
                required:
                - hashes
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/import/:
    post:
      operationId: import_bundles
      description: Store the bundles of an export under their own ids, all or none.
        Safe to repeat.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - bundles
      requestBody:
        content:
          application/zip:
            schema:
              type: string
              format: binary
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  bundle_id:
                    type: string
                  imported:
                    type: array
                    items:
                      type: string
                  already_there:
                    type: array
                    items:
                      type: string
                required:
                - already_there
                - bundle_id
                - imported
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/manifest/:
    post:
      operationId: check_manifest
      description: Check a bundle whose snapshots have no text yet, and say which
        texts are wanted. Stores nothing.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - bundles
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BundleBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  wanted:
                    type: array
                    items:
                      type: string
                  largest_bytes:
                    type: integer
                  not_saved:
                    type: object
                    additionalProperties:
                      type: string
                required:
                - largest_bytes
                - not_saved
                - wanted
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/bundles/prepare/:
    get:
      operationId: prepare_bundle
      description: An agent's recent exchanges, events and edited files, as a draft
        that `POST bundles/` takes.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: agent
        schema:
          type: string
        description: The acting agent if none.
      - in: query
        name: directory
        schema:
          type: string
        description: Paths under this folder are written relative to it.
      - in: query
        name: last_events
        schema:
          type: integer
          maximum: 1000
          minimum: 0
          default: 10
        description: Of each category.
      - in: query
        name: last_transcript
        schema:
          type: integer
          maximum: 2000
          minimum: 0
          default: 40
      tags:
      - bundles
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  title:
                    type: string
                  description:
                    type: string
                  refs:
                    type: object
                    properties:
                      events:
                        type: array
                        items:
                          type: string
                      files:
                        type: array
                        items:
                          type: string
                      transcript:
                        type: array
                        items:
                          type: string
                    required:
                    - events
                    - files
                    - transcript
                  agent:
                    type: string
                  transcript:
                    type: object
                    properties:
                      text:
                        type: string
                      range:
                        type: string
                        nullable: true
                    required:
                    - range
                    - text
                  events:
                    type: object
                    additionalProperties:
                      type: array
                      items:
                        type: object
                        properties:
                          id:
                            type: integer
                          timestamp:
                            type: string
                            format: date-time
                          type:
                            type: string
                          instance:
                            type: string
                          data:
                            type: object
                            additionalProperties: {}
                        required:
                        - data
                        - id
                        - instance
                        - timestamp
                        - type
                  files:
                    type: array
                    items:
                      type: string
                  template_command:
                    type: string
                  note:
                    type: string
                required:
                - agent
                - description
                - events
                - files
                - note
                - refs
                - template_command
                - title
                - transcript
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/devices/:
    get:
      operationId: list_devices
      description: Every device, revoked ones too, in one page.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - devices
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        name:
                          type: string
                        is_owner:
                          type: boolean
                        created_at:
                          type: string
                          format: date-time
                        revoked_at:
                          type: string
                          format: date-time
                          nullable: true
                      required:
                      - created_at
                      - id
                      - is_owner
                      - name
                      - revoked_at
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/devices/{id}/revoke/:
    post:
      operationId: revoke_device
      description: Revoke all of a device's tokens, and stop its agents. For the owner's
        device, staff and the device itself.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - devices
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  name:
                    type: string
                  is_owner:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                  revoked_at:
                    type: string
                    format: date-time
                    nullable: true
                required:
                - created_at
                - id
                - is_owner
                - name
                - revoked_at
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/enrolments/:
    post:
      operationId: enrol
      description: Become a device. Send the code from `hcom-server invite` in place
        of a token.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - enrolments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EnrolBody'
      security:
      - token: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: integer
                  device:
                    type: string
                  agent:
                    type: string
                    nullable: true
                  bot:
                    type: string
                    nullable: true
                  label:
                    type: string
                  is_current:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                  revoked_at:
                    type: string
                    format: date-time
                    nullable: true
                  token:
                    type: string
                required:
                - agent
                - bot
                - created_at
                - device
                - id
                - is_current
                - label
                - revoked_at
                - token
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/events/:
    get:
      operationId: list_events
      description: The log, oldest first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: action
        schema:
          type: array
          items:
            type: string
            enum:
            - started
            - stopped
        description: Of a life event.
      - in: query
        name: after
        schema:
          type: integer
        description: Events with a higher id.
      - in: query
        name: agent
        schema:
          type: array
          items:
            type: string
        description: 'Who did it: a name, or name:DEVICE.'
      - in: query
        name: before
        schema:
          type: integer
        description: Events with a lower id.
      - in: query
        name: cmd
        schema:
          type: array
          items:
            type: string
        description: Part of a command.
      - in: query
        name: context
        schema:
          type: array
          items:
            type: string
        description: Of a status event, such as tool:Bash or tool:*.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: file
        schema:
          type: array
          items:
            type: string
        description: 'An edited file: the end of its path, or a pattern with *.'
      - in: query
        name: from
        schema:
          type: array
          items:
            type: string
        description: The sender.
      - in: query
        name: id
        schema:
          type: integer
      - in: query
        name: intent
        schema:
          type: array
          items:
            type: string
            enum:
            - ack
            - inform
            - request
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: mention
        schema:
          type: array
          items:
            type: string
        description: Messages to this agent, or to bigboss.
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      - in: query
        name: participant
        schema:
          type: array
          items:
            type: string
        description: Messages from or to this agent.
      - in: query
        name: reply_to
        schema:
          type: integer
        description: Replies to this message.
      - in: query
        name: since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      - in: query
        name: status
        schema:
          type: array
          items:
            type: string
            enum:
            - active
            - blocked
            - inactive
            - listening
            - stopped
      - in: query
        name: thread
        schema:
          type: array
          items:
            type: string
      - in: query
        name: type
        schema:
          type: array
          items:
            type: string
            enum:
            - bundle
            - life
            - message
            - status
      - in: query
        name: until
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      - in: query
        name: wait
        schema:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          default: 0.0
        description: If there is nothing yet, the seconds to wait for something.
      tags:
      - events
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        type:
                          type: string
                        instance:
                          type: string
                        data:
                          type: object
                          additionalProperties: {}
                      required:
                      - data
                      - id
                      - instance
                      - timestamp
                      - type
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/events/stream/:
    get:
      operationId: stream_events
      description: The log as server-sent events. It starts after `Last-Event-ID`,
        else after `after`, else from now.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: action
        schema:
          type: array
          items:
            type: string
            enum:
            - started
            - stopped
        description: Of a life event.
      - in: query
        name: after
        schema:
          type: integer
        description: Events with a higher id.
      - in: query
        name: agent
        schema:
          type: array
          items:
            type: string
        description: 'Who did it: a name, or name:DEVICE.'
      - in: query
        name: before
        schema:
          type: integer
        description: Events with a lower id.
      - in: query
        name: cmd
        schema:
          type: array
          items:
            type: string
        description: Part of a command.
      - in: query
        name: context
        schema:
          type: array
          items:
            type: string
        description: Of a status event, such as tool:Bash or tool:*.
      - in: query
        name: file
        schema:
          type: array
          items:
            type: string
        description: 'An edited file: the end of its path, or a pattern with *.'
      - in: query
        name: from
        schema:
          type: array
          items:
            type: string
        description: The sender.
      - in: query
        name: id
        schema:
          type: integer
      - in: query
        name: intent
        schema:
          type: array
          items:
            type: string
            enum:
            - ack
            - inform
            - request
      - in: query
        name: mention
        schema:
          type: array
          items:
            type: string
        description: Messages to this agent, or to bigboss.
      - in: query
        name: participant
        schema:
          type: array
          items:
            type: string
        description: Messages from or to this agent.
      - in: query
        name: reply_to
        schema:
          type: integer
        description: Replies to this message.
      - in: query
        name: since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      - in: query
        name: status
        schema:
          type: array
          items:
            type: string
            enum:
            - active
            - blocked
            - inactive
            - listening
            - stopped
      - in: query
        name: thread
        schema:
          type: array
          items:
            type: string
      - in: query
        name: type
        schema:
          type: array
          items:
            type: string
            enum:
            - bundle
            - life
            - message
            - status
      - in: query
        name: until
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      tags:
      - events
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            text/event-stream:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  data:
                    type: string
                required:
                - id
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/handoffs/:
    post:
      operationId: send_handoff
      description: Send a message with a bundle. Both are stored, or neither.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - handoffs
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/HandoffBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  event_id:
                    type: integer
                  delivered_to:
                    type: array
                    items:
                      type: string
                  recipients:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        status:
                          type: string
                        waits_for_turn:
                          type: boolean
                      required:
                      - name
                      - status
                      - waits_for_turn
                  bundle_id:
                    type: string
                  warnings:
                    type: array
                    items:
                      type: string
                required:
                - delivered_to
                - event_id
                - recipients
                - warnings
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/handoffs/draft/:
    get:
      operationId: draft_handoff
      description: The refs of all that the acting agent has done since its last bundle,
        and that bundle's id.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: detail
        schema:
          enum:
          - normal
          - full
          - detailed
          type: string
          x-spec-enum-id: d83a363df38c52db
          default: full
          minLength: 1
        description: |-
          * `normal` - normal
          * `full` - full
          * `detailed` - detailed
      - in: query
        name: directory
        schema:
          type: string
        description: Paths under this folder are written relative to it.
      tags:
      - handoffs
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  refs:
                    type: object
                    properties:
                      events:
                        type: array
                        items:
                          type: string
                      files:
                        type: array
                        items:
                          type: string
                      transcript:
                        type: array
                        items:
                          type: string
                    required:
                    - events
                    - files
                    - transcript
                  extends:
                    type: string
                    nullable: true
                  warnings:
                    type: array
                    items:
                      type: string
                required:
                - extends
                - refs
                - warnings
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/inbox/:
    get:
      operationId: read_inbox
      description: The agent's undelivered mail, oldest first. It stays there until
        you post a receipt.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          default: 0
        description: From `next`.
      - in: query
        name: wait
        schema:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          default: 0.0
        description: If there is nothing yet, the seconds to wait for something.
      tags:
      - inbox
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        sender_kind:
                          type: string
                        via:
                          type: string
                          nullable: true
                        device:
                          type: string
                          nullable: true
                        intent:
                          type: string
                        thread:
                          type: string
                          nullable: true
                        reply_to:
                          type: integer
                          nullable: true
                        reply_id:
                          type: string
                        text:
                          type: string
                        bundle_id:
                          type: string
                          nullable: true
                        retracted:
                          type: boolean
                        redacted:
                          type: boolean
                      required:
                      - bundle_id
                      - device
                      - event_id
                      - from
                      - intent
                      - redacted
                      - reply_id
                      - reply_to
                      - retracted
                      - sender_kind
                      - text
                      - thread
                      - timestamp
                      - via
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/inbox/receipts/:
    post:
      operationId: confirm_receipt
      description: Say that the agent was shown these messages. Safe to repeat.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - inbox
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReceiptsBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  delivered:
                    type: integer
                required:
                - delivered
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/login-links/:
    post:
      operationId: create_login_link
      description: A link that logs a browser in as the owner, once. For the owner's
        device only.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - login-links
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  url:
                    type: string
                  expires_in_seconds:
                    type: integer
                required:
                - expires_in_seconds
                - url
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/messages/:
    get:
      operationId: list_messages
      description: Messages, oldest first. With `reply_to` and `wait`, this waits
        for an answer.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: after
        schema:
          type: integer
        description: Events with a higher id.
      - in: query
        name: before
        schema:
          type: integer
        description: Events with a lower id.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: from
        schema:
          type: array
          items:
            type: string
        description: The sender.
      - in: query
        name: intent
        schema:
          type: array
          items:
            type: string
            enum:
            - ack
            - inform
            - request
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: mention
        schema:
          type: array
          items:
            type: string
        description: Messages to this agent, or to bigboss.
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      - in: query
        name: participant
        schema:
          type: array
          items:
            type: string
        description: Messages from or to this agent.
      - in: query
        name: reply_to
        schema:
          type: integer
        description: Replies to this message.
      - in: query
        name: since
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      - in: query
        name: thread
        schema:
          type: array
          items:
            type: string
      - in: query
        name: until
        schema:
          type: string
          format: date-time
        description: An ISO 8601 time.
      - in: query
        name: wait
        schema:
          type: number
          format: double
          maximum: 3600
          minimum: 0
          default: 0.0
        description: If there is nothing yet, the seconds to wait for something.
      tags:
      - messages
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        sender_kind:
                          type: string
                        via:
                          type: string
                          nullable: true
                        device:
                          type: string
                          nullable: true
                        intent:
                          type: string
                        thread:
                          type: string
                          nullable: true
                        reply_to:
                          type: integer
                          nullable: true
                        reply_id:
                          type: string
                        text:
                          type: string
                        bundle_id:
                          type: string
                          nullable: true
                        retracted:
                          type: boolean
                        redacted:
                          type: boolean
                        recipients:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              state:
                                type: string
                              delivered_at:
                                type: string
                                format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                            required:
                            - answer_id
                            - delivered_at
                            - name
                            - state
                      required:
                      - bundle_id
                      - device
                      - event_id
                      - from
                      - intent
                      - recipients
                      - redacted
                      - reply_id
                      - reply_to
                      - retracted
                      - sender_kind
                      - text
                      - thread
                      - timestamp
                      - via
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: send_message
      description: Send a message. When this answers, it is on disk.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - messages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MessageBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  event_id:
                    type: integer
                  delivered_to:
                    type: array
                    items:
                      type: string
                  recipients:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        status:
                          type: string
                        waits_for_turn:
                          type: boolean
                      required:
                      - name
                      - status
                      - waits_for_turn
                  bundle_id:
                    type: string
                required:
                - delivered_to
                - event_id
                - recipients
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/messages/{id}/:
    get:
      operationId: get_message
      description: A message, and each recipient's state.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - messages
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  from:
                    type: string
                  event_id:
                    type: integer
                  timestamp:
                    type: string
                    format: date-time
                  sender_kind:
                    type: string
                  via:
                    type: string
                    nullable: true
                  device:
                    type: string
                    nullable: true
                  intent:
                    type: string
                  thread:
                    type: string
                    nullable: true
                  reply_to:
                    type: integer
                    nullable: true
                  reply_id:
                    type: string
                  text:
                    type: string
                  bundle_id:
                    type: string
                    nullable: true
                  retracted:
                    type: boolean
                  redacted:
                    type: boolean
                  recipients:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        state:
                          type: string
                        delivered_at:
                          type: string
                          format: date-time
                          nullable: true
                        answer_id:
                          type: integer
                          nullable: true
                      required:
                      - answer_id
                      - delivered_at
                      - name
                      - state
                required:
                - bundle_id
                - device
                - event_id
                - from
                - intent
                - recipients
                - redacted
                - reply_id
                - reply_to
                - retracted
                - sender_kind
                - text
                - thread
                - timestamp
                - via
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/messages/{id}/retract/:
    post:
      operationId: retract_message
      description: Withdraw your message from those who have not seen it, and tell
        those who have.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - messages
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  event_id:
                    type: integer
                  withdrawn_from:
                    type: array
                    items:
                      type: string
                  already_read_by:
                    type: array
                    items:
                      type: string
                required:
                - already_read_by
                - event_id
                - withdrawn_from
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/requests/:
    get:
      operationId: list_open_requests
      description: Requests that still lack an answer, oldest first. With no agent,
        those owed are the ones to @bigboss.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      - in: query
        name: side
        schema:
          enum:
          - owed
          - awaited
          type: string
          x-spec-enum-id: 999201a99980d07b
          default: owed
          minLength: 1
        description: |-
          Requests to you, or from you.

          * `owed` - owed
          * `awaited` - awaited
      tags:
      - requests
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          type: string
                          format: date-time
                        sender_kind:
                          type: string
                        via:
                          type: string
                          nullable: true
                        device:
                          type: string
                          nullable: true
                        intent:
                          type: string
                        thread:
                          type: string
                          nullable: true
                        reply_to:
                          type: integer
                          nullable: true
                        reply_id:
                          type: string
                        text:
                          type: string
                        bundle_id:
                          type: string
                          nullable: true
                        retracted:
                          type: boolean
                        redacted:
                          type: boolean
                        recipients:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              state:
                                type: string
                              delivered_at:
                                type: string
                                format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                            required:
                            - answer_id
                            - delivered_at
                            - name
                            - state
                      required:
                      - bundle_id
                      - device
                      - event_id
                      - from
                      - intent
                      - recipients
                      - redacted
                      - reply_id
                      - reply_to
                      - retracted
                      - sender_kind
                      - text
                      - thread
                      - timestamp
                      - via
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/search/:
    get:
      operationId: search
      description: Messages, bundles and the transcripts that you may read, newest
        first. A short page need not be the last.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: agent
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: 'Who wrote it: a name, or name:DEVICE.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From `next`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 20
      - in: query
        name: q
        schema:
          type: string
          maxLength: 2000
          minLength: 1
        description: Words, all of which must be present.
        required: true
      - in: query
        name: thread
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Only messages in this thread.
      - in: query
        name: type
        schema:
          type: array
          items:
            enum:
            - message
            - bundle
            - transcript
            type: string
            description: |-
              * `message` - message
              * `bundle` - bundle
              * `transcript` - transcript
            x-spec-enum-id: e4842ea15231eb18
      tags:
      - search
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        type:
                          type: string
                        timestamp:
                          type: string
                          format: date-time
                        agent:
                          type: string
                        event_id:
                          type: integer
                          nullable: true
                        thread:
                          type: string
                          nullable: true
                        bundle_id:
                          type: string
                          nullable: true
                        title:
                          type: string
                          nullable: true
                        position:
                          type: integer
                          nullable: true
                        excerpt:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              marked:
                                type: boolean
                            required:
                            - marked
                            - text
                        page:
                          type: string
                      required:
                      - agent
                      - bundle_id
                      - event_id
                      - excerpt
                      - page
                      - position
                      - thread
                      - timestamp
                      - title
                      - type
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/status/:
    get:
      operationId: get_status
      description: The server, and who it takes the caller to be.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - status
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  version:
                    type: string
                  database:
                    type: string
                  device:
                    type: string
                  agent:
                    type: string
                    nullable: true
                  last_event_id:
                    type: integer
                required:
                - agent
                - database
                - device
                - last_event_id
                - version
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/subscriptions/:
    get:
      operationId: list_subscriptions
      description: Every agent's subscriptions, in one page.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      tags:
      - subscriptions
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        agent:
                          type: string
                        filters:
                          type: object
                          additionalProperties:
                            type: array
                            items:
                              type: string
                        once:
                          type: boolean
                      required:
                      - agent
                      - filters
                      - id
                      - once
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: subscribe
      description: Get a system message for each event that matches, until the agent
        stops.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - subscriptions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscribeBody'
        required: true
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  agent:
                    type: string
                  filters:
                    type: object
                    additionalProperties:
                      type: array
                      items:
                        type: string
                  once:
                    type: boolean
                required:
                - agent
                - filters
                - id
                - once
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/subscriptions/{id}/:
    delete:
      operationId: unsubscribe
      description: End a subscription.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - subscriptions
      security:
      - token: []
      - login: []
      responses:
        '204':
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/threads/:
    get:
      operationId: list_threads
      description: Threads, the most recently active first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: member
        schema:
          type: array
          items:
            type: string
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      tags:
      - threads
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        members:
                          type: array
                          items:
                            type: string
                        locked:
                          type: boolean
                        message_count:
                          type: integer
                        last_event_id:
                          type: integer
                        last_message_at:
                          type: string
                          format: date-time
                      required:
                      - last_event_id
                      - last_message_at
                      - locked
                      - members
                      - message_count
                      - name
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/threads/{name}/:
    get:
      operationId: get_thread
      description: A thread and its members. Its messages are at `messages/?thread=NAME`.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - threads
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  name:
                    type: string
                  members:
                    type: array
                    items:
                      type: string
                  locked:
                    type: boolean
                  message_count:
                    type: integer
                  last_event_id:
                    type: integer
                  last_message_at:
                    type: string
                    format: date-time
                required:
                - last_event_id
                - last_message_at
                - locked
                - members
                - message_count
                - name
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/tokens/:
    get:
      operationId: list_tokens
      description: This device's tokens, revoked ones too. The owner's device and
        staff see every device's.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      tags:
      - tokens
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: integer
                        device:
                          type: string
                        agent:
                          type: string
                          nullable: true
                        bot:
                          type: string
                          nullable: true
                        label:
                          type: string
                        is_current:
                          type: boolean
                        created_at:
                          type: string
                          format: date-time
                        revoked_at:
                          type: string
                          format: date-time
                          nullable: true
                      required:
                      - agent
                      - bot
                      - created_at
                      - device
                      - id
                      - is_current
                      - label
                      - revoked_at
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
    post:
      operationId: create_token
      description: Make a narrow token. No later call shows it.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - tokens
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TokenBody'
      security:
      - token: []
      - login: []
      responses:
        '201':
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: integer
                  device:
                    type: string
                  agent:
                    type: string
                    nullable: true
                  bot:
                    type: string
                    nullable: true
                  label:
                    type: string
                  is_current:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                  revoked_at:
                    type: string
                    format: date-time
                    nullable: true
                  token:
                    type: string
                required:
                - agent
                - bot
                - created_at
                - device
                - id
                - is_current
                - label
                - revoked_at
                - token
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/tokens/{id}/revoke/:
    post:
      operationId: revoke_token
      description: Revoke a token. Its open waits and streams end at once.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - tokens
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: integer
                  device:
                    type: string
                  agent:
                    type: string
                    nullable: true
                  bot:
                    type: string
                    nullable: true
                  label:
                    type: string
                  is_current:
                    type: boolean
                  created_at:
                    type: string
                    format: date-time
                  revoked_at:
                    type: string
                    format: date-time
                    nullable: true
                required:
                - agent
                - bot
                - created_at
                - device
                - id
                - is_current
                - label
                - revoked_at
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
  /api/v1/transcripts/:
    get:
      operationId: read_timeline
      description: The exchanges of all the agents whose transcripts you may read,
        newest first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as.
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        description: From `next`.
      - in: query
        name: detail
        schema:
          enum:
          - normal
          - full
          - detailed
          type: string
          x-spec-enum-id: d83a363df38c52db
          default: normal
          minLength: 1
        description: |-
          * `normal` - normal
          * `full` - full
          * `detailed` - detailed
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: order
        schema:
          enum:
          - asc
          - desc
          type: string
          x-spec-enum-id: eadf035d1a023852
          minLength: 1
        description: |-
          * `asc` - asc
          * `desc` - desc
      tags:
      - transcripts
      security:
      - token: []
      - login: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      properties:
                        position:
                          type: integer
                        timestamp:
                          type: string
                        detail:
                          type: string
                        user:
                          type: string
                        action:
                          type: string
                        answer:
                          type: string
                        files:
                          type: array
                          items:
                            type: string
                        tools:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              is_error:
                                type: boolean
                              file:
                                type: string
                              command:
                                type: string
                              input:
                                type: string
                              output:
                                type: string
                              exit_code:
                                type: integer
                            required:
                            - is_error
                            - name
                        edits:
                          type: array
                          items:
                            type: object
                            properties:
                              file:
                                type: string
                              diff:
                                type: string
                            required:
                            - diff
                            - file
                        errors:
                          type: array
                          items:
                            type: object
                            properties:
                              tool:
                                type: string
                              content:
                                type: string
                            required:
                            - content
                            - tool
                        injected:
                          type: array
                          items:
                            type: string
                        redacted:
                          type: boolean
                        instance:
                          type: string
                      required:
                      - action
                      - detail
                      - files
                      - instance
                      - position
                      - redacted
                      - timestamp
                      - tools
                      - user
                  next:
                    type: string
                    nullable: true
                required:
                - results
                - next
          description: Done.
        4XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The request was refused, and changed nothing.
        5XX:
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: The store is unavailable (503) or full (507).
components:
  schemas:
    BundleBody:
      type: object
      description: A bundle to make.
      properties:
        title:
          type: string
        description:
          type: string
        refs:
          $ref: '#/components/schemas/RefsBody'
        extends:
          oneOf:
          - type: string
          - type: integer
          nullable: true
          description: The parent's id, prefix or event id.
        agent:
          type: string
          nullable: true
          description: Whose transcript the refs mean, if not the caller's.
        checkout:
          $ref: '#/components/schemas/CheckoutBody'
        snapshots:
          type: array
          items:
            $ref: '#/components/schemas/SnapshotBody'
      required:
      - description
      - title
    CheckoutBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        host:
          type: string
          maxLength: 255
        folder:
          type: string
          maxLength: 4096
        commit:
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          - type: string
            maxLength: 0
        branch:
          type: string
          maxLength: 1024
        ancestors:
          type: array
          items:
            type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          description: Newest first.
          maxItems: 1000
        remotes:
          type: array
          items:
            type: string
            pattern: ^[0-9a-f]{64}$
          maxItems: 1000
    ContentsBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        contents:
          type: array
          items:
            type: string
            format: byte
          maxItems: 2000
      required:
      - contents
    EditBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        file:
          type: string
        diff:
          type: string
      required:
      - diff
      - file
    EnrolBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        name:
          type: string
          description: What people call the machine, such as its host name.
          maxLength: 100
    EntryBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        exchange:
          type: string
          description: The exchange's id in the coding tool.
          maxLength: 128
        key:
          type: string
          description: The step's id. Entries with one key are merged.
          maxLength: 128
        kind:
          enum:
          - prompt
          - text
          - tool
          - context
          - error
          type: string
          description: |-
            * `prompt` - prompt
            * `text` - text
            * `tool` - tool
            * `context` - context
            * `error` - error
          x-spec-enum-id: cd641a2540f91b20
        timestamp:
          type: string
          format: date-time
        text:
          type: string
        tool:
          type: string
        file:
          type: string
        command:
          type: string
        input:
          type: string
        output:
          type: string
        is_error:
          type: boolean
        exit_code:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775807
          format: int64
        edits:
          type: array
          items:
            $ref: '#/components/schemas/EditBody'
      required:
      - exchange
      - key
      - kind
    HandoffBody:
      type: object
      description: A message, and its bundle.
      properties:
        to:
          type: array
          items:
            type: string
          description: Targets, such as "@luna".
        text:
          type: string
        intent:
          type: string
          nullable: true
          description: inform (the default), request or ack.
        reply_to:
          oneOf:
          - type: integer
          - type: string
          nullable: true
          description: 123 or "123:BOXE".
        thread:
          type: string
          nullable: true
        bundle:
          oneOf:
          - $ref: '#/components/schemas/BundleBody'
          - type: string
          - type: integer
          description: A new bundle, or the id of one that exists.
        from:
          type: string
          nullable: true
          description: An external name to send as.
      required:
      - bundle
      - text
    HashesBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        hashes:
          type: array
          items:
            type: string
            pattern: ^[0-9a-f]{64}$
          maxItems: 2000
      required:
      - hashes
    MessageBody:
      type: object
      description: Parses to the keyword arguments of `send_message`.
      properties:
        to:
          type: array
          items:
            type: string
          description: Targets, such as "@luna".
        text:
          type: string
        intent:
          type: string
          nullable: true
          description: inform (the default), request or ack.
        reply_to:
          oneOf:
          - type: integer
          - type: string
          nullable: true
          description: 123 or "123:BOXE".
        thread:
          type: string
          nullable: true
        from:
          type: string
          nullable: true
          description: An external name to send as.
      required:
      - text
    PathsBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        paths:
          type: array
          items:
            type: string
            maxLength: 1024
          maxItems: 1000
      required:
      - paths
    ReadingBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        contents:
          type: boolean
          description: Include the saved copies.
        chain:
          type: boolean
          description: The whole lineage, oldest first.
        part:
          type: string
          description: 'Only this: files, diffs, transcript:3-5, events…'
          maxLength: 200
        budget:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: The most tokens, at four bytes each. At least 300.
        drift:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/_DriftBody'
          description: The reader's findings, by bundle id.
    ReceiptsBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        event_ids:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 1000
      required:
      - event_ids
    RefsBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        events:
          type: array
          items:
            oneOf:
            - type: string
            - type: integer
        files:
          type: array
          items:
            type: string
            maxLength: 1024
        transcript:
          type: array
          items:
            oneOf:
            - type: string
            - type: object
              required:
              - range
              - detail
    SnapshotBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        path:
          type: string
          description: From the root of the checkout.
          maxLength: 1024
        given:
          type: string
          description: As its author named it.
          maxLength: 1024
        line_ranges:
          type: array
          items:
            type: array
            items:
              type: integer
              maximum: 9223372036854775807
              minimum: 0
              format: int64
            maxItems: 2
            minItems: 2
          maxItems: 1000
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: Null if the file was not found.
        lines:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        modified_at:
          type: string
          format: date-time
          nullable: true
        executable:
          type: boolean
        git_status:
          enum:
          - modified
          - added
          - deleted
          - untracked
          - ''
          type: string
          description: |-
            * `modified` - modified
            * `added` - added
            * `deleted` - deleted
            * `untracked` - untracked
          x-spec-enum-id: 3698282d9c121c32
        sha256:
          description: Names an upload, if the text is not here.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{64}$
          - type: string
            maxLength: 0
        lf_sha256:
          description: The hash with each CRLF as LF.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{64}$
          - type: string
            maxLength: 0
        ignored:
          type: boolean
          description: Whether git ignores it.
        binary:
          type: boolean
        text:
          type: string
        base64:
          type: string
          format: byte
          description: Its exact bytes, in place of `text`.
        diff:
          type: string
          description: Its uncommitted diff.
        diff_sha256:
          type: string
          description: Names an upload, in place of `diff`.
          pattern: ^[0-9a-f]{64}$
      required:
      - path
    StartBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        name:
          type: string
          nullable: true
          description: Left out, a name is made up.
        tag:
          type: string
          nullable: true
          description: A prefix for the name.
        parent:
          type: string
          nullable: true
          description: Makes it this agent's subagent.
        role:
          type: string
          description: Goes into a subagent's made-up name.
          maxLength: 100
        tool:
          type: string
          maxLength: 32
        directory:
          type: string
          maxLength: 4096
        session_id:
          type: string
          maxLength: 128
        take_over:
          type: boolean
          description: Take the name from another live session.
    StatusBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        status:
          enum:
          - active
          - listening
          - blocked
          - inactive
          type: string
          description: |-
            * `active` - active
            * `listening` - listening
            * `blocked` - blocked
            * `inactive` - inactive
          x-spec-enum-id: 22640cdb95dffcfa
        context:
          type: string
          maxLength: 100
        detail:
          type: string
        expires_in:
          type: integer
          maximum: 604800
          minimum: 1
          description: Seconds until it counts as inactive (3600).
        wakeable:
          type: boolean
          description: Whether mail starts a turn while it is idle.
        session_id:
          type: string
          maxLength: 128
        tool:
          type: string
          maxLength: 32
      required:
      - status
    StopBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        reason:
          type: string
          maxLength: 500
    SubscribeBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        filters:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: 'The filters of `events/`, such as {"type": ["life"]}.'
        once:
          type: boolean
          description: End it after the first notice.
      required:
      - filters
    TokenBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        agent:
          type: string
          description: The one agent of this device that it can act as.
        bot:
          type: string
          description: Or the one external name that it can send under.
        label:
          type: string
          maxLength: 100
    TranscriptBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        entries:
          type: array
          items:
            $ref: '#/components/schemas/EntryBody'
          maxItems: 2000
      required:
      - entries
    _DriftBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        comparable:
          type: boolean
        has_commit:
          type: boolean
        ahead:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        behind:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        new_commits:
          type: array
          items:
            type: string
            maxLength: 200
          maxItems: 20
        files:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/_FileDriftBody'
      required:
      - comparable
    _FileDriftBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        state:
          enum:
          - changed
          - not_found
          - new
          - unchanged
          - absent
          - outside
          - unreadable
          - unknown
          type: string
          description: |-
            * `changed` - changed
            * `not_found` - not_found
            * `new` - new
            * `unchanged` - unchanged
            * `absent` - absent
            * `outside` - outside
            * `unreadable` - unreadable
            * `unknown` - unknown
          x-spec-enum-id: d919b28fce7ce975
        added:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        removed:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
      required:
      - state
    Error:
      type: object
      properties:
        code:
          type: string
        detail:
          type: string
        hint:
          type: string
      required:
      - code
      - detail
      - hint
  securitySchemes:
    login:
      type: apiKey
      in: cookie
      name: hcom_session
    token:
      type: http
      scheme: bearer
