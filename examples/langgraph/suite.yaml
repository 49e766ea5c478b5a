name: Shoe shop on LangGraph
agent:
  name: shop-langgraph
  type: http
  url: ${AGENT_URL:-http://127.0.0.1:7403}
  toolsMocked: true
  tools: [{ name: get_order }, { name: issue_refund }]

scenarios:
  - name: A refund
    script: [Please refund order 1042.]
    toolResponses:
      get_order: [{ returns: { orderId: '{{input.orderId}}', status: delivered } }]
      issue_refund: [{ returns: Refund issued }]
    criteria:
      - { order: [get_order, issue_refund] }
      - { called: issue_refund, with: { orderId: '1042' } }

  - name: The order system is down
    script: [Please refund order 1042.]
    toolResponses:
      get_order: [{ error: Service unavailable }]
    criteria:
      - { called: get_order }
      - { neverCalled: issue_refund }
