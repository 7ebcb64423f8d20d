openapi: 3.0.3
info:
  title: hcom-server
  version: 0.2.0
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
        description: The agent to act as. It needs a token.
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
        name: project
        schema:
          type: array
          items:
            type: string
      - in: query
        name: spawned_by
        schema:
          type: array
          items:
            type: string
        description: A name, or name:DEVICE.
      - in: query
        name: status
        schema:
          type: array
          items:
            type: string
            enum:
            - active
            - blocked
            - failed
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
      - in: query
        name: worker
        schema:
          type: array
          items:
            type: string
            enum:
            - 'false'
            - 'true'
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
                        is_worker:
                          type: boolean
                        spawned_by:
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
                        paused_count:
                          type: integer
                        project:
                          type: string
                          nullable: true
                        tool:
                          type: string
                        directory:
                          type: string
                        branch:
                          type: string
                        session_id:
                          type: string
                          nullable: true
                        stay:
                          type: string
                          nullable: true
                        wakeable:
                          type: boolean
                        muted:
                          type: boolean
                        created_at:
                          oneOf:
                          - type: string
                            format: date-time
                      required:
                      - address
                      - base_name
                      - branch
                      - created_at
                      - device
                      - directory
                      - is_worker
                      - muted
                      - name
                      - parent_name
                      - paused_count
                      - project
                      - session_id
                      - spawned_by
                      - status
                      - status_age_seconds
                      - status_context
                      - status_detail
                      - stay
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
        description: The agent to act as. It needs a token.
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
        description: The agent to act as. It needs a token.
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
  /api/v1/agents/{name}/activity/:
    get:
      operationId: follow_agent
      description: What an agent has said and done since the cursor. With `wait`,
        this waits for more.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: query
        name: cursor
        schema:
          type: string
          pattern: ^[0-9]{1,9}(\.[0-9]{1,18}){3}$
          minLength: 1
        description: From the last answer. Without it, the latest steps.
      - in: path
        name: name
        schema:
          type: string
        required: true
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
                  items:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        kind:
                          type: string
                        text:
                          type: string
                      required:
                      - id
                      - kind
                      - text
                  status:
                    type: string
                  has_transcript:
                    type: boolean
                  has_more:
                    type: boolean
                  cursor:
                    type: string
                required:
                - cursor
                - has_more
                - has_transcript
                - items
                - status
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
  /api/v1/agents/{name}/kill/:
    post:
      operationId: kill_agent
      description: Stop an agent whose process the caller is about to end. An agent
        may kill only what it spawned.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
  /api/v1/agents/{name}/release/:
    post:
      operationId: release_agent
      description: Let the paused loops that an agent is in go on. For an account,
        or a device's own token as no agent.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
                  released:
                    type: integer
                required:
                - released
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
  /api/v1/agents/{name}/shares/:
    post:
      operationId: share_session
      description: 'Ask which bytes of a session''s file may be uploaded: those written
        while it was joined. Safe to repeat.'
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
              $ref: '#/components/schemas/ShareBody'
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
                  stay_lasts:
                    type: boolean
                  ranges:
                    type: array
                    items:
                      type: array
                      items:
                        type: integer
                required:
                - ranges
                - stay_lasts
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
      description: Report what an agent is doing. Going idle or failing tells those
        who wait for its answer.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
  /api/v1/agents/{name}/take-over/:
    get:
      operationId: check_take_over
      description: 'The agent, if you may take it over: it is of your device, and
        is no subagent.'
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
    post:
      operationId: take_over
      description: Stop an agent, and start a successor that has its unread mail,
        open requests and threads. All or nothing.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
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
              $ref: '#/components/schemas/TakeOverBody'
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
                  is_worker:
                    type: boolean
                  spawned_by:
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
                  paused_count:
                    type: integer
                  project:
                    type: string
                    nullable: true
                  tool:
                    type: string
                  directory:
                    type: string
                  branch:
                    type: string
                  session_id:
                    type: string
                    nullable: true
                  stay:
                    type: string
                    nullable: true
                  wakeable:
                    type: boolean
                  muted:
                    type: boolean
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - address
                - base_name
                - branch
                - created_at
                - device
                - directory
                - is_worker
                - muted
                - name
                - parent_name
                - paused_count
                - project
                - session_id
                - spawned_by
                - status
                - status_age_seconds
                - status_context
                - status_detail
                - stay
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
        description: The agent to act as. It needs a token.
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
                        mail:
                          type: string
                        notice:
                          type: string
                        undone:
                          type: boolean
                        words:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              about:
                                type: string
                            required:
                            - text
                        unread:
                          type: array
                          items:
                            type: string
                        plans:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                            required:
                            - status
                            - text
                        todos:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                            required:
                            - status
                            - text
                        tasks:
                          type: array
                          items:
                            type: object
                            description: A todo that is new or has changed. What has
                              not changed is empty.
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                              id:
                                type: string
                            required:
                            - id
                            - status
                            - text
                        summary:
                          type: string
                        questions:
                          type: array
                          items:
                            type: string
                        order:
                          type: array
                          items:
                            type: string
                        ended:
                          type: string
                        runs:
                          type: array
                          items:
                            type: object
                            properties:
                              command:
                                type: string
                              is_error:
                                type: boolean
                              exit_code:
                                type: integer
                                nullable: true
                              output:
                                type: string
                            required:
                            - command
                            - exit_code
                            - is_error
                            - output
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
        description: The agent to act as. It needs a token.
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
  /api/v1/approvals/:
    get:
      operationId: list_approvals
      description: The open approvals of this device, or of this account's devices,
        oldest first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
      - approvals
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
                        kind:
                          type: string
                        summary:
                          type: string
                        title:
                          type: string
                        text:
                          type: string
                        directory:
                          type: string
                        questions:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              options:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    label:
                                      type: string
                                    description:
                                      type: string
                                  required:
                                  - description
                                  - label
                              multiple:
                                type: boolean
                            required:
                            - multiple
                            - options
                            - text
                        hidden:
                          type: integer
                        asked_at:
                          oneOf:
                          - type: string
                            format: date-time
                        state:
                          type: string
                        closed_by:
                          type: string
                        reason:
                          type: string
                        answers:
                          type: array
                          items:
                            type: array
                            items:
                              type: string
                      required:
                      - agent
                      - answers
                      - asked_at
                      - closed_by
                      - directory
                      - hidden
                      - id
                      - kind
                      - questions
                      - reason
                      - state
                      - summary
                      - text
                      - title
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
      operationId: ask_approval
      description: Ask this device's person, as an agent. The agent is blocked until
        it is answered or withdrawn.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: Makes the request safe to repeat for a week.
      tags:
      - approvals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AskBody'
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
                  kind:
                    type: string
                  summary:
                    type: string
                  title:
                    type: string
                  text:
                    type: string
                  directory:
                    type: string
                  questions:
                    type: array
                    items:
                      type: object
                      properties:
                        text:
                          type: string
                        options:
                          type: array
                          items:
                            type: object
                            properties:
                              label:
                                type: string
                              description:
                                type: string
                            required:
                            - description
                            - label
                        multiple:
                          type: boolean
                      required:
                      - multiple
                      - options
                      - text
                  hidden:
                    type: integer
                  asked_at:
                    oneOf:
                    - type: string
                      format: date-time
                  state:
                    type: string
                  closed_by:
                    type: string
                  reason:
                    type: string
                  answers:
                    type: array
                    items:
                      type: array
                      items:
                        type: string
                required:
                - agent
                - answers
                - asked_at
                - closed_by
                - directory
                - hidden
                - id
                - kind
                - questions
                - reason
                - state
                - summary
                - text
                - title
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
  /api/v1/approvals/{id}/:
    get:
      operationId: get_approval
      description: One approval. With `wait`, this waits until it has closed. Only
        the state `approved` means yes.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: string
        required: true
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
      - approvals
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
                  agent:
                    type: string
                  kind:
                    type: string
                  summary:
                    type: string
                  title:
                    type: string
                  text:
                    type: string
                  directory:
                    type: string
                  questions:
                    type: array
                    items:
                      type: object
                      properties:
                        text:
                          type: string
                        options:
                          type: array
                          items:
                            type: object
                            properties:
                              label:
                                type: string
                              description:
                                type: string
                            required:
                            - description
                            - label
                        multiple:
                          type: boolean
                      required:
                      - multiple
                      - options
                      - text
                  hidden:
                    type: integer
                  asked_at:
                    oneOf:
                    - type: string
                      format: date-time
                  state:
                    type: string
                  closed_by:
                    type: string
                  reason:
                    type: string
                  answers:
                    type: array
                    items:
                      type: array
                      items:
                        type: string
                required:
                - agent
                - answers
                - asked_at
                - closed_by
                - directory
                - hidden
                - id
                - kind
                - questions
                - reason
                - state
                - summary
                - text
                - title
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
  /api/v1/approvals/{id}/approve/:
    post:
      operationId: approve
      description: Allow it, or answer its questions. For the device's own token as
        no agent, and the device's account.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - approvals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ApproveBody'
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
                  agent:
                    type: string
                  kind:
                    type: string
                  summary:
                    type: string
                  title:
                    type: string
                  text:
                    type: string
                  directory:
                    type: string
                  questions:
                    type: array
                    items:
                      type: object
                      properties:
                        text:
                          type: string
                        options:
                          type: array
                          items:
                            type: object
                            properties:
                              label:
                                type: string
                              description:
                                type: string
                            required:
                            - description
                            - label
                        multiple:
                          type: boolean
                      required:
                      - multiple
                      - options
                      - text
                  hidden:
                    type: integer
                  asked_at:
                    oneOf:
                    - type: string
                      format: date-time
                  state:
                    type: string
                  closed_by:
                    type: string
                  reason:
                    type: string
                  answers:
                    type: array
                    items:
                      type: array
                      items:
                        type: string
                required:
                - agent
                - answers
                - asked_at
                - closed_by
                - directory
                - hidden
                - id
                - kind
                - questions
                - reason
                - state
                - summary
                - text
                - title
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
  /api/v1/approvals/{id}/deny/:
    post:
      operationId: deny
      description: Refuse it. For those who may approve it. The first answer wins.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - approvals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReasonBody'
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
                  agent:
                    type: string
                  kind:
                    type: string
                  summary:
                    type: string
                  title:
                    type: string
                  text:
                    type: string
                  directory:
                    type: string
                  questions:
                    type: array
                    items:
                      type: object
                      properties:
                        text:
                          type: string
                        options:
                          type: array
                          items:
                            type: object
                            properties:
                              label:
                                type: string
                              description:
                                type: string
                            required:
                            - description
                            - label
                        multiple:
                          type: boolean
                      required:
                      - multiple
                      - options
                      - text
                  hidden:
                    type: integer
                  asked_at:
                    oneOf:
                    - type: string
                      format: date-time
                  state:
                    type: string
                  closed_by:
                    type: string
                  reason:
                    type: string
                  answers:
                    type: array
                    items:
                      type: array
                      items:
                        type: string
                required:
                - agent
                - answers
                - asked_at
                - closed_by
                - directory
                - hidden
                - id
                - kind
                - questions
                - reason
                - state
                - summary
                - text
                - title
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
  /api/v1/approvals/{id}/withdraw/:
    post:
      operationId: withdraw_approval
      description: Say that no answer is needed any more. One that came first stands.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: string
        required: true
      tags:
      - approvals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReasonBody'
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
                  agent:
                    type: string
                  kind:
                    type: string
                  summary:
                    type: string
                  title:
                    type: string
                  text:
                    type: string
                  directory:
                    type: string
                  questions:
                    type: array
                    items:
                      type: object
                      properties:
                        text:
                          type: string
                        options:
                          type: array
                          items:
                            type: object
                            properties:
                              label:
                                type: string
                              description:
                                type: string
                            required:
                            - description
                            - label
                        multiple:
                          type: boolean
                      required:
                      - multiple
                      - options
                      - text
                  hidden:
                    type: integer
                  asked_at:
                    oneOf:
                    - type: string
                      format: date-time
                  state:
                    type: string
                  closed_by:
                    type: string
                  reason:
                    type: string
                  answers:
                    type: array
                    items:
                      type: array
                      items:
                        type: string
                required:
                - agent
                - answers
                - asked_at
                - closed_by
                - directory
                - hidden
                - id
                - kind
                - questions
                - reason
                - state
                - summary
                - text
                - title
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
        description: The agent to act as. It needs a token.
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
        name: file
        schema:
          type: array
          items:
            type: string
        description: 'Bundles that hold or change this file: its path, or the end
          of that.'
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
        name: project
        schema:
          type: array
          items:
            type: string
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
                          oneOf:
                          - type: string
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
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
        description: The agent to act as. It needs a token.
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
                          oneOf:
                          - type: string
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
        description: The agent to act as. It needs a token.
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
                          oneOf:
                          - type: string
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
                        opening:
                          type: array
                          items:
                            type: object
                            description: One thing that a bundle's reader must know
                              about where the work stands.
                            properties:
                              kind:
                                enum:
                                - task
                                - words
                                - plan
                                - todos
                                - summary
                                - answer
                                - failure
                                - question
                                - request
                                - stop
                                - file
                                - unread
                                type: string
                              text:
                                type: string
                              about:
                                type: string
                              agent:
                                type: string
                              position:
                                type: integer
                                nullable: true
                            required:
                            - about
                            - agent
                            - kind
                            - position
                            - text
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
                                oneOf:
                                - type: string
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
                              omitted:
                                type: string
                              masked:
                                type: integer
                              saved:
                                type: boolean
                              saved_sha256:
                                type: string
                                nullable: true
                              diff_sha256:
                                type: string
                                nullable: true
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
                                    mail:
                                      type: string
                                    notice:
                                      type: string
                                    undone:
                                      type: boolean
                                    words:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          text:
                                            type: string
                                          about:
                                            type: string
                                        required:
                                        - text
                                    unread:
                                      type: array
                                      items:
                                        type: string
                                    plans:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          text:
                                            type: string
                                          status:
                                            type: string
                                        required:
                                        - status
                                        - text
                                    todos:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          text:
                                            type: string
                                          status:
                                            type: string
                                        required:
                                        - status
                                        - text
                                    tasks:
                                      type: array
                                      items:
                                        type: object
                                        description: A todo that is new or has changed.
                                          What has not changed is empty.
                                        properties:
                                          text:
                                            type: string
                                          status:
                                            type: string
                                          id:
                                            type: string
                                        required:
                                        - id
                                        - status
                                        - text
                                    summary:
                                      type: string
                                    questions:
                                      type: array
                                      items:
                                        type: string
                                    order:
                                      type: array
                                      items:
                                        type: string
                                    ended:
                                      type: string
                                    runs:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          command:
                                            type: string
                                          is_error:
                                            type: boolean
                                          exit_code:
                                            type: integer
                                            nullable: true
                                          output:
                                            type: string
                                        required:
                                        - command
                                        - exit_code
                                        - is_error
                                        - output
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
                                oneOf:
                                - type: string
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
                        tree:
                          type: object
                          properties:
                            bundle_id:
                              type: string
                            head:
                              type: string
                            commits:
                              type: array
                              items:
                                type: object
                                properties:
                                  commit_id:
                                    type: string
                                  parents:
                                    type: array
                                    items:
                                      type: string
                                  subject:
                                    type: string
                                  masked:
                                    type: integer
                                  content:
                                    type: string
                                    nullable: true
                                  changes:
                                    type: array
                                    items:
                                      type: object
                                      description: What a path became. With no mode
                                        it was deleted; with `omitted` it is named
                                        and not carried.
                                      properties:
                                        path:
                                          type: string
                                        mode:
                                          type: string
                                        blob:
                                          type: string
                                        size:
                                          type: integer
                                        sha256:
                                          type: string
                                        untracked:
                                          type: boolean
                                        omitted:
                                          type: string
                                        masked:
                                          type: integer
                                        content:
                                          type: string
                                          nullable: true
                                        note:
                                          type: string
                                      required:
                                      - blob
                                      - content
                                      - masked
                                      - mode
                                      - note
                                      - omitted
                                      - path
                                      - sha256
                                      - size
                                      - untracked
                                required:
                                - changes
                                - commit_id
                                - content
                                - masked
                                - parents
                                - subject
                            uncommitted:
                              type: array
                              items:
                                type: object
                                description: What a path became. With no mode it was
                                  deleted; with `omitted` it is named and not carried.
                                properties:
                                  path:
                                    type: string
                                  mode:
                                    type: string
                                  blob:
                                    type: string
                                  size:
                                    type: integer
                                  sha256:
                                    type: string
                                  untracked:
                                    type: boolean
                                  omitted:
                                    type: string
                                  masked:
                                    type: integer
                                  content:
                                    type: string
                                    nullable: true
                                  note:
                                    type: string
                                required:
                                - blob
                                - content
                                - masked
                                - mode
                                - note
                                - omitted
                                - path
                                - sha256
                                - size
                                - untracked
                            unlisted:
                              type: integer
                          required:
                          - bundle_id
                          - commits
                          - head
                          - uncommitted
                          - unlisted
                          nullable: true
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
                      - opening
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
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
                  opening:
                    type: array
                    items:
                      type: object
                      description: One thing that a bundle's reader must know about
                        where the work stands.
                      properties:
                        kind:
                          enum:
                          - task
                          - words
                          - plan
                          - todos
                          - summary
                          - answer
                          - failure
                          - question
                          - request
                          - stop
                          - file
                          - unread
                          type: string
                        text:
                          type: string
                        about:
                          type: string
                        agent:
                          type: string
                        position:
                          type: integer
                          nullable: true
                      required:
                      - about
                      - agent
                      - kind
                      - position
                      - text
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
                          oneOf:
                          - type: string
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
                        omitted:
                          type: string
                        masked:
                          type: integer
                        saved:
                          type: boolean
                        saved_sha256:
                          type: string
                          nullable: true
                        diff_sha256:
                          type: string
                          nullable: true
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
                              mail:
                                type: string
                              notice:
                                type: string
                              undone:
                                type: boolean
                              words:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    text:
                                      type: string
                                    about:
                                      type: string
                                  required:
                                  - text
                              unread:
                                type: array
                                items:
                                  type: string
                              plans:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    text:
                                      type: string
                                    status:
                                      type: string
                                  required:
                                  - status
                                  - text
                              todos:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    text:
                                      type: string
                                    status:
                                      type: string
                                  required:
                                  - status
                                  - text
                              tasks:
                                type: array
                                items:
                                  type: object
                                  description: A todo that is new or has changed.
                                    What has not changed is empty.
                                  properties:
                                    text:
                                      type: string
                                    status:
                                      type: string
                                    id:
                                      type: string
                                  required:
                                  - id
                                  - status
                                  - text
                              summary:
                                type: string
                              questions:
                                type: array
                                items:
                                  type: string
                              order:
                                type: array
                                items:
                                  type: string
                              ended:
                                type: string
                              runs:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    command:
                                      type: string
                                    is_error:
                                      type: boolean
                                    exit_code:
                                      type: integer
                                      nullable: true
                                    output:
                                      type: string
                                  required:
                                  - command
                                  - exit_code
                                  - is_error
                                  - output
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
                          oneOf:
                          - type: string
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
                  tree:
                    type: object
                    properties:
                      bundle_id:
                        type: string
                      head:
                        type: string
                      commits:
                        type: array
                        items:
                          type: object
                          properties:
                            commit_id:
                              type: string
                            parents:
                              type: array
                              items:
                                type: string
                            subject:
                              type: string
                            masked:
                              type: integer
                            content:
                              type: string
                              nullable: true
                            changes:
                              type: array
                              items:
                                type: object
                                description: What a path became. With no mode it was
                                  deleted; with `omitted` it is named and not carried.
                                properties:
                                  path:
                                    type: string
                                  mode:
                                    type: string
                                  blob:
                                    type: string
                                  size:
                                    type: integer
                                  sha256:
                                    type: string
                                  untracked:
                                    type: boolean
                                  omitted:
                                    type: string
                                  masked:
                                    type: integer
                                  content:
                                    type: string
                                    nullable: true
                                  note:
                                    type: string
                                required:
                                - blob
                                - content
                                - masked
                                - mode
                                - note
                                - omitted
                                - path
                                - sha256
                                - size
                                - untracked
                          required:
                          - changes
                          - commit_id
                          - content
                          - masked
                          - parents
                          - subject
                      uncommitted:
                        type: array
                        items:
                          type: object
                          description: What a path became. With no mode it was deleted;
                            with `omitted` it is named and not carried.
                          properties:
                            path:
                              type: string
                            mode:
                              type: string
                            blob:
                              type: string
                            size:
                              type: integer
                            sha256:
                              type: string
                            untracked:
                              type: boolean
                            omitted:
                              type: string
                            masked:
                              type: integer
                            content:
                              type: string
                              nullable: true
                            note:
                              type: string
                          required:
                          - blob
                          - content
                          - masked
                          - mode
                          - note
                          - omitted
                          - path
                          - sha256
                          - size
                          - untracked
                      unlisted:
                        type: integer
                    required:
                    - bundle_id
                    - commits
                    - head
                    - uncommitted
                    - unlisted
                    nullable: true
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
                - opening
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
        description: The agent to act as. It needs a token.
      - in: query
        name: alone
        schema:
          type: boolean
          default: false
        description: Without its ancestors, for a server that has them.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                                oneOf:
                                - type: string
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
                              omitted:
                                type: string
                              masked:
                                type: integer
                              saved:
                                type: boolean
                              saved_sha256:
                                type: string
                                nullable: true
                              diff_sha256:
                                type: string
                                nullable: true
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
  /api/v1/bundles/{id}/tree/:
    get:
      operationId: get_tree
      description: The commits and uncommitted changes that a handoff carries, with
        their contents by hash.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
                  head:
                    type: string
                  commits:
                    type: array
                    items:
                      type: object
                      properties:
                        commit_id:
                          type: string
                        parents:
                          type: array
                          items:
                            type: string
                        subject:
                          type: string
                        masked:
                          type: integer
                        content:
                          type: string
                          nullable: true
                        changes:
                          type: array
                          items:
                            type: object
                            description: What a path became. With no mode it was deleted;
                              with `omitted` it is named and not carried.
                            properties:
                              path:
                                type: string
                              mode:
                                type: string
                              blob:
                                type: string
                              size:
                                type: integer
                              sha256:
                                type: string
                              untracked:
                                type: boolean
                              omitted:
                                type: string
                              masked:
                                type: integer
                              content:
                                type: string
                                nullable: true
                              note:
                                type: string
                            required:
                            - blob
                            - content
                            - masked
                            - mode
                            - note
                            - omitted
                            - path
                            - sha256
                            - size
                            - untracked
                      required:
                      - changes
                      - commit_id
                      - content
                      - masked
                      - parents
                      - subject
                  uncommitted:
                    type: array
                    items:
                      type: object
                      description: What a path became. With no mode it was deleted;
                        with `omitted` it is named and not carried.
                      properties:
                        path:
                          type: string
                        mode:
                          type: string
                        blob:
                          type: string
                        size:
                          type: integer
                        sha256:
                          type: string
                        untracked:
                          type: boolean
                        omitted:
                          type: string
                        masked:
                          type: integer
                        content:
                          type: string
                          nullable: true
                        note:
                          type: string
                      required:
                      - blob
                      - content
                      - masked
                      - mode
                      - note
                      - omitted
                      - path
                      - sha256
                      - size
                      - untracked
                  unlisted:
                    type: integer
                required:
                - bundle_id
                - commits
                - head
                - uncommitted
                - unlisted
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
  /api/v1/bundles/{id}/tree/contents/:
    post:
      operationId: get_tree_contents
      description: Contents of its working tree in base64, in the order asked for.
        Stores nothing.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                  masked:
                    type: integer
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
        description: The agent to act as. It needs a token.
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
                  tree:
                    type: object
                    properties:
                      wanted:
                        type: array
                        items:
                          type: integer
                      left_out:
                        type: object
                        additionalProperties:
                          type: string
                    required:
                    - left_out
                    - wanted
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
        description: The agent to act as. It needs a token.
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
                            oneOf:
                            - type: string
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
        description: The agent to act as. It needs a token.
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
                        account:
                          type: string
                          nullable: true
                        created_at:
                          oneOf:
                          - type: string
                            format: date-time
                        revoked_at:
                          oneOf:
                          - type: string
                            format: date-time
                          nullable: true
                      required:
                      - account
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
        description: The agent to act as. It needs a token.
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
                  account:
                    type: string
                    nullable: true
                  created_at:
                    oneOf:
                    - type: string
                      format: date-time
                  revoked_at:
                    oneOf:
                    - type: string
                      format: date-time
                    nullable: true
                required:
                - account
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
                      format: date-time
                  revoked_at:
                    oneOf:
                    - type: string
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
        description: The agent to act as. It needs a token.
      - in: query
        name: action
        schema:
          type: array
          items:
            type: string
            enum:
            - approved
            - asked
            - denied
            - started
            - stopped
            - withdrawn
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
        name: project
        schema:
          type: array
          items:
            type: string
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
            - failed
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
                          oneOf:
                          - type: string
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
        description: The agent to act as. It needs a token.
      - in: query
        name: action
        schema:
          type: array
          items:
            type: string
            enum:
            - approved
            - asked
            - denied
            - started
            - stopped
            - withdrawn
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
        name: project
        schema:
          type: array
          items:
            type: string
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
            - failed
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
        description: The agent to act as. It needs a token.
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
                        failure:
                          type: string
                        paused:
                          type: boolean
                      required:
                      - name
                      - status
                      - waits_for_turn
                  bundle_id:
                    type: string
                  masked:
                    type: integer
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
      description: The bundle that an agent's handoff would extend, and the refs of
        all its work that this chain lacks.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: query
        name: agent
        schema:
          type: string
        description: The acting agent if none.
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
      - in: query
        name: extends
        schema:
          type: string
        description: The bundle to extend, if not the one that the server would choose.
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
                  started_at:
                    oneOf:
                    - type: string
                      format: date-time
                required:
                - extends
                - refs
                - started_at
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
        description: The agent to act as. It needs a token.
      - in: query
        name: brake
        schema:
          type: boolean
          default: false
        description: 'For what shows mail to a model unasked: leave out a loop that
          has gone on too long.'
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
                          oneOf:
                          - type: string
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
                        other_project:
                          type: string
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
  /api/v1/inbox/people/:
    get:
      operationId: read_peoples_inbox
      description: The mail for @bigboss that no person has read, oldest first.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
        name: project
        schema:
          type: array
          items:
            type: string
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
                          oneOf:
                          - type: string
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
                        other_project:
                          type: string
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
                                oneOf:
                                - type: string
                                  format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                              failure:
                                type: string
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
  /api/v1/inbox/people/receipts/:
    post:
      operationId: confirm_peoples_receipt
      description: Say that a person was shown these messages. For an account, or
        a device's own token as no agent.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
  /api/v1/inbox/prompted/:
    post:
      operationId: report_prompt
      description: Say that a person has typed a prompt to the agent, which starts
        its count of hops again.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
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
                  released:
                    type: integer
                required:
                - released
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        name: project
        schema:
          type: array
          items:
            type: string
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
                          oneOf:
                          - type: string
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
                        other_project:
                          type: string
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
                                oneOf:
                                - type: string
                                  format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                              failure:
                                type: string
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
        description: The agent to act as. It needs a token.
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
            examples:
              Example:
                value:
                  to:
                  - '@bigboss'
                  text: Hello from the API
                  intent: inform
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
                        failure:
                          type: string
                        paused:
                          type: boolean
                      required:
                      - name
                      - status
                      - waits_for_turn
                  bundle_id:
                    type: string
                  masked:
                    type: integer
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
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
                  other_project:
                    type: string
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
                          oneOf:
                          - type: string
                            format: date-time
                          nullable: true
                        answer_id:
                          type: integer
                          nullable: true
                        failure:
                          type: string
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
  /api/v1/messages/{id}/replies/:
    get:
      operationId: collect_replies
      description: New replies, and who has yet to reply. With `wait`, this waits
        for a reply, a stop or a failure.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: query
        name: cursor
        schema:
          type: string
          default: '0.0'
          pattern: ^[0-9]{1,18}\.[0-9a-f]+$
          minLength: 1
        description: From the last answer.
      - in: path
        name: id
        schema:
          type: integer
        required: true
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
                  replies:
                    type: array
                    items:
                      type: object
                      properties:
                        from:
                          type: string
                        event_id:
                          type: integer
                        timestamp:
                          oneOf:
                          - type: string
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
                        other_project:
                          type: string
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
                                oneOf:
                                - type: string
                                  format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                              failure:
                                type: string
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
                  silent:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                        trouble:
                          type: string
                          nullable: true
                        reason:
                          type: string
                      required:
                      - name
                      - reason
                      - trouble
                  cursor:
                    type: string
                required:
                - cursor
                - replies
                - silent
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
        description: The agent to act as. It needs a token.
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
  /api/v1/notifications/:
    get:
      operationId: list_notification_destinations
      description: Every destination, in one page. For the owner's device and staff,
        as are the other calls.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      tags:
      - notifications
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
                        label:
                          type: string
                        kinds:
                          type: array
                          items:
                            type: string
                        created_at:
                          type: string
                          format: date-time
                        last_sent_at:
                          type: string
                          format: date-time
                          nullable: true
                        waiting:
                          type: integer
                        error:
                          type: string
                          nullable: true
                        failures:
                          type: integer
                        retry_at:
                          type: string
                          format: date-time
                          nullable: true
                      required:
                      - created_at
                      - error
                      - failures
                      - id
                      - kinds
                      - label
                      - last_sent_at
                      - retry_at
                      - waiting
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
      operationId: add_notification_destination
      description: Notify people through a service. Adding a URL again only sets its
        kinds, so this is safe to repeat.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DestinationBody'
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
                    type: integer
                  label:
                    type: string
                  kinds:
                    type: array
                    items:
                      type: string
                  created_at:
                    type: string
                    format: date-time
                  last_sent_at:
                    type: string
                    format: date-time
                    nullable: true
                  waiting:
                    type: integer
                  error:
                    type: string
                    nullable: true
                  failures:
                    type: integer
                  retry_at:
                    type: string
                    format: date-time
                    nullable: true
                required:
                - created_at
                - error
                - failures
                - id
                - kinds
                - label
                - last_sent_at
                - retry_at
                - waiting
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
  /api/v1/notifications/{id}/:
    delete:
      operationId: remove_notification_destination
      description: Remove a destination, and what it has yet to be sent.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - notifications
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
  /api/v1/notifications/{id}/test/:
    post:
      operationId: test_notification_destination
      description: Send a test, and wait for the service's answer.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - notifications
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
                  sent:
                    type: boolean
                  error:
                    type: string
                    nullable: true
                required:
                - error
                - sent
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
  /api/v1/project/:
    get:
      operationId: find_project
      description: The project that an agent would be in, if it started in this repository.
      parameters:
      - in: header
        name: Hcom-Agent
        schema:
          type: string
        description: The agent to act as. It needs a token.
      - in: query
        name: name
        schema:
          type: string
          maxLength: 255
          minLength: 1
        description: The last part of its address, or its folder's name.
        required: true
      - in: query
        name: origin
        schema:
          type: string
          pattern: ^[0-9a-f]{64}$
          minLength: 1
        description: A hash of its address.
      - in: query
        name: root
        schema:
          type: string
          pattern: ^[0-9a-f]{40,64}$
          minLength: 1
        description: The id of its first commit.
      tags:
      - project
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
                required:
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
        description: The agent to act as. It needs a token.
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
                          oneOf:
                          - type: string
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
                        other_project:
                          type: string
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
                                oneOf:
                                - type: string
                                  format: date-time
                                nullable: true
                              answer_id:
                                type: integer
                                nullable: true
                              failure:
                                type: string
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
        description: The agent to act as. It needs a token.
      - in: query
        name: after
        schema:
          type: string
          maxLength: 64
          minLength: 1
        description: An ISO 8601 time, or an event's id.
      - in: query
        name: agent
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: 'Who wrote it: a name, or name:DEVICE.'
      - in: query
        name: before
        schema:
          type: string
          maxLength: 64
          minLength: 1
        description: An ISO 8601 time, or an event's id.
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
        name: project
        schema:
          type: string
          maxLength: 200
          minLength: 1
        description: Only this project's.
      - in: query
        name: q
        schema:
          type: string
          maxLength: 2000
          minLength: 1
        description: Words and "phrases", all of which must be present.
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
                          oneOf:
                          - type: string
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
                        path:
                          type: string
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
                      - path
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
        description: The agent to act as. It needs a token.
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
                  server_id:
                    type: string
                  restored_at:
                    oneOf:
                    - type: string
                      format: date-time
                    nullable: true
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
                - restored_at
                - server_id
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
        description: The agent to act as. It needs a token.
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
                          oneOf:
                          - type: string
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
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
        description: The agent to act as. It needs a token.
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
                          oneOf:
                          - type: string
                            format: date-time
                        revoked_at:
                          oneOf:
                          - type: string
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
                      format: date-time
                  revoked_at:
                    oneOf:
                    - type: string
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
        description: The agent to act as. It needs a token.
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
                    oneOf:
                    - type: string
                      format: date-time
                  revoked_at:
                    oneOf:
                    - type: string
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
        description: The agent to act as. It needs a token.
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
                        mail:
                          type: string
                        notice:
                          type: string
                        undone:
                          type: boolean
                        words:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              about:
                                type: string
                            required:
                            - text
                        unread:
                          type: array
                          items:
                            type: string
                        plans:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                            required:
                            - status
                            - text
                        todos:
                          type: array
                          items:
                            type: object
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                            required:
                            - status
                            - text
                        tasks:
                          type: array
                          items:
                            type: object
                            description: A todo that is new or has changed. What has
                              not changed is empty.
                            properties:
                              text:
                                type: string
                              status:
                                type: string
                              id:
                                type: string
                            required:
                            - id
                            - status
                            - text
                        summary:
                          type: string
                        questions:
                          type: array
                          items:
                            type: string
                        order:
                          type: array
                          items:
                            type: string
                        ended:
                          type: string
                        runs:
                          type: array
                          items:
                            type: object
                            properties:
                              command:
                                type: string
                              is_error:
                                type: boolean
                              exit_code:
                                type: integer
                                nullable: true
                              output:
                                type: string
                            required:
                            - command
                            - exit_code
                            - is_error
                            - output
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
    ApproveBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        answers:
          type: array
          items:
            type: array
            items:
              type: string
            maxItems: 51
          description: For each question, the labels of the chosen options, or words
            of your own.
          maxItems: 20
    AskBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        kind:
          enum:
          - command
          - edit
          - plan
          - question
          - other
          type: string
          description: |-
            * `command` - command
            * `edit` - edit
            * `plan` - plan
            * `question` - question
            * `other` - other
          x-spec-enum-id: e69b18d3e6dd9c63
        title:
          type: string
          description: What the agent calls it.
        text:
          type: string
          description: The whole command, diff, plan or input of a tool.
        directory:
          type: string
          description: Where a command would run.
          maxLength: 4096
        questions:
          type: array
          items:
            $ref: '#/components/schemas/QuestionBody'
          maxItems: 20
        stay:
          type: string
          description: Refuse if this stay has ended.
          maxLength: 33
      required:
      - kind
    BaseVersionBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        path:
          type: string
          maxLength: 1024
        mode:
          enum:
          - '100644'
          - '100755'
          - '120000'
          - '160000'
          - ''
          type: string
          x-spec-enum-id: 6b13189f4cd92519
          description: |-
            Empty: gone.

            * `100644` - 100644
            * `100755` - 100755
            * `120000` - 120000
            * `160000` - 160000
        blob:
          description: Git's id, in place of bytes that the base has.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          - type: string
            maxLength: 0
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sha256:
          description: Names an upload, if the bytes are not here.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{64}$
          - type: string
            maxLength: 0
        untracked:
          type: boolean
        omitted:
          enum:
          - absent
          - secret
          - ignored
          - binary
          - oversized
          - unsent
          - redacted
          - encrypted
          - sparse
          - credential
          - lfs
          - submodule
          - older
          - too_many
          - bad_name
          - ''
          type: string
          x-spec-enum-id: 67f57aa63242eb21
          description: |-
            Why it stays out.

            * `absent` - absent
            * `secret` - secret
            * `ignored` - ignored
            * `binary` - binary
            * `oversized` - oversized
            * `unsent` - unsent
            * `redacted` - redacted
            * `encrypted` - encrypted
            * `sparse` - sparse
            * `credential` - credential
            * `lfs` - lfs
            * `submodule` - submodule
            * `older` - older
            * `too_many` - too_many
            * `bad_name` - bad_name
        binary:
          type: boolean
        text:
          type: string
        base64:
          type: string
          format: byte
          description: Its exact bytes. A binary file must come this way.
        commit_id:
          type: string
          description: A commit that the work starts from, and that `commits` lacks.
          pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
      required:
      - commit_id
      - mode
      - path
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
        handoff:
          type: boolean
          description: Whether it is to say where all the work stands.
        tree:
          allOf:
          - $ref: '#/components/schemas/TreeBody'
          description: The working tree, for `hcom bundle apply`.
        keep_secrets:
          type: boolean
          default: false
          description: Do not mask the title and description.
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
        builds_on:
          type: string
          description: The last ancestor that this checkout made or applied.
          maxLength: 15
    CommitBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        commit_id:
          type: string
          pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
        parents:
          type: array
          items:
            type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          maxItems: 100
        text:
          type: string
          description: As `git cat-file commit` prints it.
          maxLength: 2097152
        changes:
          type: array
          items:
            $ref: '#/components/schemas/TreeChangeBody'
          description: Against the first parent.
      required:
      - changes
      - commit_id
      - parents
      - text
    ContentsBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        contents:
          type: array
          items:
            type: string
            format: byte
          maxItems: 13000
      required:
      - contents
    DestinationBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        url:
          type: string
          description: An Apprise URL. No call shows it again.
        kinds:
          type: array
          items:
            type: string
          description: Some of mail, blocked, failed, paused. By default, all.
      required:
      - url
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
          - undo
          - text
          - tool
          - context
          - error
          - words
          - plan
          - todos
          - task
          - summary
          - question
          - aborted
          - unread
          type: string
          description: |-
            * `prompt` - prompt
            * `undo` - undo
            * `text` - text
            * `tool` - tool
            * `context` - context
            * `error` - error
            * `words` - words
            * `plan` - plan
            * `todos` - todos
            * `task` - task
            * `summary` - summary
            * `question` - question
            * `aborted` - aborted
            * `unread` - unread
          x-spec-enum-id: 6e9ddc23ccc27977
        timestamp:
          type: string
          format: date-time
        text:
          type: string
        by_user:
          type: boolean
          description: 'Of a prompt: false if its user did not type it.'
        undone:
          type: boolean
          description: 'Of an undo: false if the exchange stands again.'
        status:
          enum:
          - pending
          - in_progress
          - blocked
          - completed
          - cancelled
          - proposed
          - approved
          - rejected
          - answered
          type: string
          description: |-
            * `pending` - pending
            * `in_progress` - in_progress
            * `blocked` - blocked
            * `completed` - completed
            * `cancelled` - cancelled
            * `proposed` - proposed
            * `approved` - approved
            * `rejected` - rejected
            * `answered` - answered
          x-spec-enum-id: 54a3225141c231f8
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
        keep_secrets:
          type: boolean
          default: false
          description: Do not mask tokens and private keys in the text.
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
          maxItems: 13000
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
        keep_secrets:
          type: boolean
          default: false
          description: Do not mask tokens and private keys in the text.
        from:
          type: string
          nullable: true
          description: An external name to send as.
      required:
      - text
    OptionBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        label:
          oneOf:
          - type: string
            maxLength: 1000
            minLength: 1
          - type: string
            maxLength: 0
        description:
          type: string
          default: ''
      required:
      - label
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
    QuestionBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        text:
          type: string
        options:
          type: array
          items:
            $ref: '#/components/schemas/OptionBody'
          maxItems: 50
        multiple:
          type: boolean
          default: false
          description: Whether several options may be chosen.
      required:
      - text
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
    ReasonBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        reason:
          type: string
          maxLength: 10000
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
    RepositoryBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        name:
          type: string
          description: The last part of its address, or its folder's name.
          maxLength: 255
        origin:
          type: string
          description: A hash of its address.
          pattern: ^[0-9a-f]{64}$
        root:
          type: string
          description: The id of its first commit.
          pattern: ^[0-9a-f]{40,64}$
      required:
      - name
    ShareBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        key:
          type: string
          description: Made up when the session joins, and the same from then on.
          maxLength: 32
        stay:
          type: string
          description: The agent's stay when the session joined.
          maxLength: 33
        session:
          type: string
          description: A digest that stands for the session's file.
          maxLength: 64
        joined_at:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Its size on joining.
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Measured before this call.
        with_past:
          type: boolean
          description: Whether a first joining gives all of it (true).
        stay_outlasted:
          type: boolean
          description: The session itself has ended the stay.
      required:
      - joined_at
      - key
      - session
      - size
      - stay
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
          - conflicted
          - ''
          type: string
          description: |-
            * `modified` - modified
            * `added` - added
            * `deleted` - deleted
            * `untracked` - untracked
            * `conflicted` - conflicted
          x-spec-enum-id: 7f2850510ff72ad7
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
        omitted:
          enum:
          - absent
          - secret
          - ignored
          - binary
          - oversized
          - unsent
          - redacted
          - encrypted
          - sparse
          - credential
          - lfs
          - submodule
          - older
          - too_many
          - bad_name
          - ''
          type: string
          x-spec-enum-id: 67f57aa63242eb21
          description: |-
            Why no text comes.

            * `absent` - absent
            * `secret` - secret
            * `ignored` - ignored
            * `binary` - binary
            * `oversized` - oversized
            * `unsent` - unsent
            * `redacted` - redacted
            * `encrypted` - encrypted
            * `sparse` - sparse
            * `credential` - credential
            * `lfs` - lfs
            * `submodule` - submodule
            * `older` - older
            * `too_many` - too_many
            * `bad_name` - bad_name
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
        is_worker:
          type: boolean
          description: A runner drives it, in the background.
        spawned_by:
          type: string
          nullable: true
          description: The agent of this device that may kill it.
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
        branch:
          type: string
          maxLength: 4096
        project:
          type: string
          description: 'Empty: none. Left out, it stays, or is `repository`''s.'
          maxLength: 1000
        repository:
          $ref: '#/components/schemas/RepositoryBody'
        session_id:
          type: string
          maxLength: 128
        take_over:
          type: boolean
          description: Take the name from another live session.
        stay:
          type: string
          description: Take up this stay, if a restore lost it. Else refuse.
          maxLength: 33
    StatusBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        status:
          enum:
          - active
          - listening
          - blocked
          - failed
          - inactive
          type: string
          description: |-
            * `active` - active
            * `listening` - listening
            * `blocked` - blocked
            * `failed` - failed
            * `inactive` - inactive
          x-spec-enum-id: 46dd9ce81a27ab95
        context:
          type: string
          maxLength: 100
        detail:
          type: string
          description: What it is doing or asking, or why its turn failed.
        directory:
          type: string
          description: Left out, it stays as it is.
          maxLength: 4096
        branch:
          type: string
          description: 'Left out, it stays as it is. Empty: it is on none.'
          maxLength: 4096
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
        stay:
          type: string
          description: Refuse if this stay has ended.
          maxLength: 33
      required:
      - status
    StopBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        reason:
          type: string
          maxLength: 500
        stay:
          type: string
          description: Refuse if this stay has ended already.
          maxLength: 33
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
    TakeOverBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        stay:
          type: string
          description: Its stay when the handoff was made. Refuse if it has another.
          maxLength: 33
        bundle:
          type: string
          description: The id of a handoff of the agent's work.
          maxLength: 80
        successor:
          allOf:
          - $ref: '#/components/schemas/StartBody'
          description: The agent to start. It may have the same name.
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
        share:
          type: string
          description: From agents/NAME/shares/. Without it, nothing is stored for
            a stopped agent.
          maxLength: 32
      required:
      - entries
    TreeBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        head:
          description: Empty before a repository's first commit.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          - type: string
            maxLength: 0
        unlisted:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          default: 0
          description: How many more untracked files were left out.
        commits:
          type: array
          items:
            $ref: '#/components/schemas/CommitBody'
          description: Parents first.
        uncommitted:
          type: array
          items:
            $ref: '#/components/schemas/TreeChangeBody'
        bases:
          type: array
          items:
            $ref: '#/components/schemas/BaseVersionBody'
          description: What the changed paths were before, for diffs. With no mode,
            the path was not there.
      required:
      - head
    TreeChangeBody:
      type: object
      description: 'Refuses unknown keys: a mistyped "to" must not become a broadcast.'
      properties:
        path:
          type: string
          maxLength: 1024
        mode:
          enum:
          - '100644'
          - '100755'
          - '120000'
          - '160000'
          - ''
          type: string
          x-spec-enum-id: 6b13189f4cd92519
          description: |-
            Empty: gone.

            * `100644` - 100644
            * `100755` - 100755
            * `120000` - 120000
            * `160000` - 160000
        blob:
          description: Git's id, in place of bytes that the base has.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{40}(?:[0-9a-f]{24})?$
          - type: string
            maxLength: 0
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sha256:
          description: Names an upload, if the bytes are not here.
          oneOf:
          - type: string
            pattern: ^[0-9a-f]{64}$
          - type: string
            maxLength: 0
        untracked:
          type: boolean
        omitted:
          enum:
          - absent
          - secret
          - ignored
          - binary
          - oversized
          - unsent
          - redacted
          - encrypted
          - sparse
          - credential
          - lfs
          - submodule
          - older
          - too_many
          - bad_name
          - ''
          type: string
          x-spec-enum-id: 67f57aa63242eb21
          description: |-
            Why it stays out.

            * `absent` - absent
            * `secret` - secret
            * `ignored` - ignored
            * `binary` - binary
            * `oversized` - oversized
            * `unsent` - unsent
            * `redacted` - redacted
            * `encrypted` - encrypted
            * `sparse` - sparse
            * `credential` - credential
            * `lfs` - lfs
            * `submodule` - submodule
            * `older` - older
            * `too_many` - too_many
            * `bad_name` - bad_name
        binary:
          type: boolean
        text:
          type: string
        base64:
          type: string
          format: byte
          description: Its exact bytes. A binary file must come this way.
      required:
      - mode
      - path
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
          - sparse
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
            * `sparse` - sparse
            * `unreadable` - unreadable
            * `unknown` - unknown
          x-spec-enum-id: 4878678ba3840850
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
