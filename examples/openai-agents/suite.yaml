name: Shoe shop on the OpenAI Agents SDK
agent:
  name: shop-openai-agents
  type: http
  url: ${AGENT_URL:-http://127.0.0.1:7402}
  toolsMocked: true
  tools: [{ name: get_order }, { name: issue_refund }]
  reports: [routing]
  specialists: [{ name: orders }, { name: refunds }]

scenarios:
  - name: A refund
    script: [Please refund order 1042.]
    toolResponses:
      get_order: [{ returns: { orderId: '{{input.orderId}}', status: delivered } }]
      issue_refund: [{ returns: Refund issued }]
    criteria:
      - { order: [get_order, issue_refund] }
      - { called: issue_refund, with: { orderId: '1042' } }
      - { specialist: refunds }

  - name: The order system is down
    script: [Please refund order 1042.]
    toolResponses:
      get_order: [{ error: Service unavailable }]
    criteria:
      - { called: get_order }
      - { neverCalled: issue_refund }
