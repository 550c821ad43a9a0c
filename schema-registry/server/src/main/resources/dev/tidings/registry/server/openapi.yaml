openapi: 3.1.0
info:
  title: Tidings schema registry
  version: "1"
  description: |
    Contract versions, their lifecycle, and the services that use them.
    Where the server has tokens, each call needs one with the role in `x-role`; `write` includes `report`, which includes `read`.
    Unknown properties in a request are refused. Every answer has the header `Tidings-Registry`.
servers: [{url: /api}]
security: [{token: []}, {}]
paths:
  /registrations:
    post:
      operationId: register
      summary: Register the versions in a set of files, all or none
      x-role: write
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Registration"}}}}
      responses:
        "200": {description: What was done, content: {application/json: {schema: {$ref: "#/components/schemas/Registered"}}}}
        "409": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/Failure"}
  /contracts:
    get:
      operationId: listContracts
      summary: List every contract with its versions
      x-role: read
      responses:
        "200": {description: By name, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ContractInfo"}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getContract
      summary: Get a contract with its versions
      x-role: read
      responses:
        "200": {description: The contract, content: {application/json: {schema: {$ref: "#/components/schemas/ContractInfo"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}/users:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: whoUses
      summary: List the uses of a contract
      x-role: read
      parameters:
        - {name: version, in: query, description: Only this version, schema: {type: string}}
        - $ref: "#/components/parameters/environment"
      responses:
        "200": {description: Newest version first, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Usage"}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}/versions/{version}:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/version"}]
    get:
      operationId: getVersion
      summary: Get a version
      x-role: read
      responses:
        "200": {$ref: "#/components/responses/Version"}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}/versions/{version}/files:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/version"}]
    get:
      operationId: fetch
      summary: Get a version's schema, the files that it refers to, and its contract's settings
      x-role: read
      responses:
        "200": {description: The files, content: {application/json: {schema: {$ref: "#/components/schemas/ContractFiles"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}/versions/{version}/deprecation:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/version"}]
    put:
      operationId: deprecate
      summary: Deprecate a version, or change its deprecation
      x-role: write
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Deprecation"}}}}
      responses:
        "200": {$ref: "#/components/responses/Version"}
        "409": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: undeprecate
      summary: Make a deprecated or retired version active again
      x-role: write
      responses:
        "200": {$ref: "#/components/responses/Version"}
        default: {$ref: "#/components/responses/Failure"}
  /contracts/{name}/versions/{version}/retirement:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/version"}]
    put:
      operationId: retire
      summary: Retire a deprecated version that no service depends on
      x-role: write
      responses:
        "200": {$ref: "#/components/responses/Version"}
        "409": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/Failure"}
  /reports:
    post:
      operationId: report
      summary: Record that a service is deployed
      x-role: report
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
      responses:
        "200": {description: The reply, content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /services:
    parameters: [{$ref: "#/components/parameters/environment"}]
    get:
      operationId: listServices
      summary: List what is deployed
      x-role: read
      responses:
        "200": {$ref: "#/components/responses/Deployments"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: removeService
      summary: Forget a service, and list what was removed
      x-role: write
      parameters: [{name: service, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {$ref: "#/components/responses/Deployments"}
        default: {$ref: "#/components/responses/Failure"}
  /can-deploy:
    post:
      operationId: canDeploy
      summary: Check a manifest against the services that are deployed
      x-role: read
      parameters: [{$ref: "#/components/parameters/environment"}]
      requestBody: {$ref: "#/components/requestBodies/Manifest"}
      responses:
        "200": {description: Yes or no, content: {application/json: {schema: {$ref: "#/components/schemas/DeployCheck"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /version-checks:
    post:
      operationId: checkVersions
      summary: Check only the versions that a manifest names
      x-role: read
      requestBody: {$ref: "#/components/requestBodies/Manifest"}
      responses:
        "200": {description: The problems, content: {application/json: {schema: {$ref: "#/components/schemas/Problems"}}}}
        default: {$ref: "#/components/responses/Failure"}
  /audit:
    get:
      operationId: audit
      summary: Read the log of changes
      x-role: read
      parameters:
        - {name: subject, in: query, description: "A contract, name:version or service", schema: {type: string}}
        - {name: before, in: query, description: Only entries with a lower id, schema: {type: integer, minimum: 1}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200": {description: Newest first, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /asyncapi:
    get:
      operationId: asyncApi
      summary: Describe a service, or the whole system, in AsyncAPI 3
      x-role: read
      parameters: [{name: service, in: query, schema: {type: string}}, {$ref: "#/components/parameters/environment"}]
      responses:
        "200": {description: The document, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Failure"}
  /export:
    get:
      operationId: export
      summary: Get everything that the registry holds
      x-role: read
      responses:
        "200": {description: JSON Lines, content: {application/x-ndjson: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Failure"}
  /import:
    post:
      operationId: import
      summary: Load an export into a registry that has no contracts, all or nothing
      x-role: write
      requestBody: {required: true, content: {application/x-ndjson: {schema: {type: string}}}}
      responses:
        "200": {description: The entry that records it, content: {application/json: {schema: {$ref: "#/components/schemas/AuditEntry"}}}}
        "409": {$ref: "#/components/responses/Refused"}
        default: {$ref: "#/components/responses/Failure"}
  /health:
    get:
      operationId: health
      summary: Ask whether the server can read its database
      security: []
      responses:
        "200": {description: It can, content: {application/json: {schema: {type: object, properties: {status: {const: up}}}}}}
        default: {$ref: "#/components/responses/Failure"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}, example: order.placed}
    version: {name: version, in: path, required: true, schema: {type: string}, example: "1.2"}
    environment: {name: environment, in: query, description: Only this environment; all if it is absent, schema: {type: string}}
  requestBodies:
    Manifest: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Manifest"}}}}
  responses:
    Version: {description: The version, content: {application/json: {schema: {$ref: "#/components/schemas/ContractVersion"}}}}
    Deployments: {description: By service and environment, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Deployment"}}}}}
    Refused: {description: The registry says no and nothing changed, content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}}
    Failure:
      description: 400 for bad input, 401 or 403 for a token, 404 for an unknown name, 413 past a limit, 503 if the database fails
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
  schemas:
    Id: {type: string, description: "name:version", examples: ["order.placed:1.2"]}
    Time: {type: string, format: date-time}
    OptionalText: {type: [string, "null"]}
    Texts: {type: array, items: {type: string}}
    Files: {type: object, description: The text of each file by its path in a contracts folder, additionalProperties: {type: string}}
    Problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
    Failure:
      type: object
      properties:
        status: {type: integer}
        message: {type: string}
        problems: {$ref: "#/components/schemas/Problems"}
    Problem:
      type: object
      properties:
        kind:
          enum: [incompatible, undecided, no_upcaster, differs, relaxed, suspect_keyword, unregistered, deprecated, retired,
                 not_deprecated, in_use, no_publisher, shared_group, unknown_environment]
        blocking: {type: boolean}
        message: {type: string}
        contract: {$ref: "#/components/schemas/OptionalText"}
        service: {type: [string, "null"], description: The service that would break or else the other one concerned}
        environment: {$ref: "#/components/schemas/OptionalText"}
        witness: {description: A message that the writer may send and the reader refuses}
    Registration:
      type: object
      required: [files]
      properties:
        files: {$ref: "#/components/schemas/Files"}
        borrowed: {type: array, items: {type: string}, description: Contracts that are only referred to and whose registered settings stay}
        override: {type: [string, "null"], description: The reason for registering what fails the check}
        dryRun: {type: boolean, default: false}
    Registered:
      type: object
      properties:
        added: {type: array, items: {$ref: "#/components/schemas/Id"}}
        unchanged: {type: array, items: {$ref: "#/components/schemas/Id"}}
        reconfigured: {$ref: "#/components/schemas/Texts"}
        warnings: {$ref: "#/components/schemas/Problems"}
    ContractFiles:
      type: object
      properties:
        files: {$ref: "#/components/schemas/Files"}
    ContractInfo:
      type: object
      properties:
        name: {type: string}
        settings: {$ref: "#/components/schemas/ContractSettings"}
        versions: {type: array, items: {$ref: "#/components/schemas/ContractVersion"}}
    ContractSettings:
      type: object
      properties:
        mode: {enum: [full, backward, forward, none]}
        versionField: {$ref: "#/components/schemas/OptionalText"}
        acceptedRenames: {$ref: "#/components/schemas/Texts"}
        aliases: {$ref: "#/components/schemas/Texts"}
    ContractVersion:
      type: object
      properties:
        id: {$ref: "#/components/schemas/Id"}
        state: {enum: [active, deprecated, retired]}
        deprecation: {oneOf: [{$ref: "#/components/schemas/Deprecation"}, {type: "null"}]}
        fingerprint: {type: string}
        description: {type: string}
        registeredAt: {$ref: "#/components/schemas/Time"}
        registeredBy: {type: string}
        override: {$ref: "#/components/schemas/OptionalText"}
    Deprecation:
      type: object
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 2000}
        successor: {type: [string, "null"], description: "A registered name:version"}
        sunset: {type: [string, "null"], format: date}
    Manifest:
      type: object
      required: [service]
      properties:
        service: {type: string}
        publishes: {type: array, items: {$ref: "#/components/schemas/Publication"}}
        subscribes: {type: array, items: {$ref: "#/components/schemas/Interest"}}
        upcasts: {type: array, items: {$ref: "#/components/schemas/Upcasting"}}
        schemas: {type: object, description: "The fingerprint of its own copy of each name:version", additionalProperties: {type: string}}
    Publication:
      type: object
      required: [topic]
      properties:
        topic: {type: string}
        contract: {$ref: "#/components/schemas/OptionalText"}
        version: {$ref: "#/components/schemas/OptionalText"}
    Interest:
      type: object
      required: [topic, handler]
      properties:
        topic: {type: string}
        group: {type: [string, "null"], description: Null for a broadcast}
        ordered: {type: boolean}
        contract: {$ref: "#/components/schemas/OptionalText"}
        version: {$ref: "#/components/schemas/OptionalText"}
        where: {$ref: "#/components/schemas/OptionalText"}
        handler: {type: string}
        owner: {type: [string, "null"], description: The handler's class}
        versionField: {type: [string, "null"], description: The version-field in its own copy of the contract's settings}
    Upcasting:
      type: object
      required: [contract, from, to]
      properties:
        contract: {type: string}
        from: {type: string}
        to: {type: string}
    Report:
      type: object
      required: [environment, manifest]
      properties:
        environment: {type: string}
        manifest: {$ref: "#/components/schemas/Manifest"}
        instance: {type: [string, "null"], description: An id that one process keeps; null from a deployment job}
        stopping: {type: boolean, default: false}
    Reply:
      type: object
      properties:
        heartbeat: {type: string, description: When to report again, examples: [PT20S]}
        problems: {$ref: "#/components/schemas/Problems"}
    Deployment:
      type: object
      properties:
        environment: {type: string}
        manifest: {$ref: "#/components/schemas/Manifest"}
        instances: {type: integer, description: How many are reporting now}
        lastSeen: {$ref: "#/components/schemas/Time"}
    DeployCheck:
      type: object
      properties:
        service: {type: string}
        deployable: {type: boolean}
        problems: {$ref: "#/components/schemas/Problems"}
    Usage:
      type: object
      properties:
        contract: {$ref: "#/components/schemas/Id"}
        service: {type: string}
        environment: {type: string}
        kind: {enum: [publishes, subscribes, upcasts, observes]}
        topic: {$ref: "#/components/schemas/OptionalText"}
        group: {$ref: "#/components/schemas/OptionalText"}
        where: {$ref: "#/components/schemas/OptionalText"}
        running: {type: boolean}
        lastSeen: {$ref: "#/components/schemas/Time"}
    AuditEntry:
      type: object
      properties:
        id: {type: integer}
        at: {$ref: "#/components/schemas/Time"}
        actor: {type: string}
        action: {enum: [register, override, configure, deprecate, undeprecate, retire, report, supersede, remove, import]}
        subject: {type: string}
        details: {type: string}
