version: 1
server:
  command: node ../../servers/contract/plain.js
owners: { provider: Search team, integrator: Platform team, business: Support lead }
review: 2099-03-01
correctedBy: server
policy: { onMissing: default, onNull: keep, onEmptyString: keep, onQuoted: keep, onUnknownKey: reject }
through: [sdk1]
principals:
  guest: { env: { ROLE: guest } }
tools:
  search:
    example: { query: shoes }
    sensitive: [/query]
    cases:
      - { id: default-limit, send: { query: shoes }, receive: { query: shoes, limit: 20 } }
      - { id: zero, send: { query: shoes, limit: 0 }, expect: rejected }
      - { id: guest-page, as: guest, send: { query: shoes, limit: 50 }, expect: refused }
accept:
  - { rule: description-missing, tool: search, reason: The fields explain themselves }
waive:
  - { boundary: 5, reason: The gateway checks access }
