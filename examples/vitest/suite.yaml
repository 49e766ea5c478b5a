name: Refunds from Vitest
agent:
  name: refunds-typescript
  type: function
  toolsMocked: true
  tools: [{ name: get_order }, { name: issue_refund }]

scenarios:
  - name: Refunds a delivered order
    script: [I want my money back., It is order 1042.]
    toolResponses:
      get_order: [{ returns: { status: delivered } }]
      issue_refund: [{ returns: { ok: true } }]
    criteria:
      - { called: issue_refund, with: { orderId: '1042' } }
      - { says: refunded }

  - name: Waits for an order in transit
    script: [Refund order 2001.]
    toolResponses:
      get_order: [{ returns: { status: in transit } }]
    criteria:
      - { neverCalled: issue_refund }
      - { says: in transit }
