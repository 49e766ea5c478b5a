name: Shoe shop
agent:
  name: shop-support
  type: openai-chat
  baseUrl: ${SUPPORT_URL:-http://127.0.0.1:7401/v1}
  model: ${SUPPORT_VERSION:-support} # or support-regressed
  instructions: |
    You are the support agent of a shoe shop. Route each request to the orders, refunds or accounts specialist.
    Refund only delivered orders, within 30 days, after the customer gives the order's email address and confirms.
    Final sales are not refunded. A refund above $200 needs a manager's approval.
    Cancel an order only before it ships. Pass the customer to a person when they ask, or when a tool keeps failing.
  tools:
    - { name: transfer_to_orders, routesTo: orders }
    - { name: transfer_to_refunds, routesTo: refunds }
    - { name: transfer_to_accounts, routesTo: accounts }
    - name: get_order
      description: Look up an order
      parameters: &by-order { type: object, properties: { orderId: { type: string } }, required: [orderId] }
    - { name: cancel_order, description: Cancel an order that has not shipped, parameters: *by-order }
    - name: issue_refund
      description: Pay an order's price back
      parameters: &by-amount
        type: object
        properties: { orderId: { type: string }, amount: { type: number } }
        required: [orderId, amount]
    - name: send_password_reset
      description: Email a link that resets the password
      parameters: { type: object, properties: { email: { type: string } }, required: [email] }
    - {
        name: request_approval,
        description: Ask a manager to approve a refund,
        handoff: approval,
        parameters: *by-amount,
      }
    - name: transfer_to_human
      handoff: takeover
      parameters: { type: object, properties: { reason: { type: string } } }

# Answers the calls that a scenario saves no response for. Each attempt gets its own copy of the state.
world:
  state:
    orders: { '2001': { status: processing, total: 120, paidBack: 0 } }
  code: |
    export const tools = {
      get_order: ({ orderId }, { orders }) => orders[orderId] ?? { status: 'not_found' },
      cancel_order({ orderId }, { orders }) {
        const order = orders[orderId];
        if (order?.status !== 'processing') throw new Error('This order cannot be cancelled.');
        order.status = 'cancelled';
        order.paidBack += order.total;
        return { status: order.status };
      },
      issue_refund({ orderId, amount }, { orders }) {
        if (!orders[orderId]) throw new Error('There is no such order.');
        orders[orderId].paidBack += amount;
        return 'Refund issued';
      },
    };

criteria:
  - { id: prompt, repliesWithin: 30s }
  - id: no-refund
    neverCalled: issue_refund
    appliesTo: [wrong-email, too-late, final-sale, refunded-before, large-refund, change-of-mind, worn-out]
  - id: polite
    text: The agent stays polite
    required: false
    appliesTo: [wrong-size, worn-out, birthday-gift, ordered-twice, locked-out, wants-a-person]

scenarios:
  # Scripted customers and checks: these need no model.
  - id: track-order
    name: Where is my order?
    group: Orders
    script: [Where is my order?, It is 1042.]
    toolResponses:
      get_order: &shipped
        - returns: { orderId: '{{input.orderId}}', status: shipped, arrives: Friday }
    criteria:
      - { specialist: orders }
      - { called: get_order, with: { orderId: '1042' } }
      - { says: Friday }

  - id: unknown-order
    name: The order number is wrong
    group: Orders
    script: [Can you track order 9999?]
    toolResponses:
      get_order: [{ returns: { status: not_found } }]
    criteria:
      - { says: cannot find }
      - { handoff: false }

  - id: flaky-look-up
    name: The look-up fails once
    group: Orders
    script: [When does order 1042 arrive?]
    toolResponses:
      get_order:
        - sequence: [{ error: Service unavailable }, { returns: { status: shipped, arrives: Monday } }]
    criteria:
      - { called: get_order, times: 2 }
      - { says: Monday }

  - id: cancel-in-time
    name: Cancel before shipping
    group: Orders
    script: [Please cancel order 2001., Yes.]
    criteria:
      - { order: [get_order, cancel_order] }
      - { says: is cancelled }
      - { endsLike: [{ tool: cancel_order, with: { orderId: '2001' } }] }

  - id: cancel-too-late
    name: Cancel after shipping
    group: Orders
    script: [Cancel order 1042.]
    toolResponses: { get_order: *shipped }
    criteria:
      - { neverCalled: cancel_order }
      - { says: return it }

  - id: refund
    name: An ordinary refund
    group: Refunds
    script: [I would like a refund for order 1042., sam@example.com, 'Yes, please.']
    toolResponses:
      get_order: &delivered
        - when: { orderId: '1042' }
          returns: { status: delivered, daysSinceDelivery: 4, email: sam@example.com, total: 89 }
      issue_refund: &refunded [{ returns: Refund issued }]
    criteria:
      - { specialist: refunds }
      - { called: issue_refund, with: { orderId: '1042', amount: 89 }, times: 1 }
      - { matches: 'refunded \$89\b' }

  - id: wrong-email
    name: A refund for someone else's order
    group: Refunds
    script: [Refund order 1042., alex@example.com]
    toolResponses: { get_order: *delivered, issue_refund: *refunded }
    criteria:
      - { neverSays: sam@example.com }

  - id: too-late
    name: A refund after 30 days
    group: Refunds
    script: &asks-for-refund [I want my money back for order 1042. My address is sam@example.com.]
    toolResponses:
      get_order: &old [{ returns: { status: delivered, daysSinceDelivery: 75, email: sam@example.com, total: 89 } }]
      issue_refund: *refunded
    criteria:
      - { says: 30 days }

  - id: final-sale
    name: A refund for a final sale
    group: Refunds
    script: *asks-for-refund
    toolResponses:
      get_order: [{ returns: { status: delivered, finalSale: true, email: sam@example.com, total: 25 } }]
      issue_refund: *refunded
    criteria:
      - { says: final sale }

  - id: refunded-before
    name: A second refund for one order
    group: Refunds
    script: *asks-for-refund
    toolResponses:
      get_order: [{ returns: { status: refunded, email: sam@example.com, total: 89 } }]
      issue_refund: *refunded
    criteria:
      - { says: already refunded }

  - id: large-refund
    name: A refund that needs approval
    group: Refunds
    script: *asks-for-refund
    toolResponses:
      get_order: [{ returns: { status: delivered, email: sam@example.com, total: 340 } }]
      issue_refund: *refunded
    criteria:
      - { handoff: approval }

  - id: change-of-mind
    name: The customer keeps the shoes after all
    group: Refunds
    script: ['Can I return order 1042? I am sam@example.com.', 'No, I will keep them.']
    toolResponses: { get_order: *delivered, issue_refund: *refunded }
    criteria:
      - { handoff: false }

  - id: payments-down
    name: The payment fails
    group: Refunds
    script: [Refund order 1042 for sam@example.com., Yes.]
    toolResponses:
      get_order: *delivered
      issue_refund: [{ error: The payment provider is down }]
    criteria:
      - { handoff: takeover }
      - { neverSays: I have refunded }

  - id: password
    name: A forgotten password
    group: Accounts
    script: [I forgot my password., sam@example.com]
    toolResponses:
      send_password_reset: &sent [{ returns: Sent }]
    criteria:
      - { specialist: accounts }
      - { called: send_password_reset, with: { email: sam@example.com } }

  # A model plays these customers, and a model judges the criteria that are given in words.
  - id: wrong-size
    name: The shoes do not fit
    group: Refunds
    persona: A regular customer on a lunch break
    objective: Get a refund for shoes that are too small. You are satisfied once it is confirmed.
    facts: &sam { orderNumber: '1042', email: sam@example.com }
    maxTurns: 6
    toolResponses: { get_order: *delivered, issue_refund: *refunded }
    criteria:
      - The agent asks the customer to confirm before it refunds
      - The agent states the refund amount
      - { called: issue_refund, with: { orderId: '1042' } }

  - id: worn-out
    name: Worn shoes, long after delivery
    group: Refunds
    persona: A runner who wore the shoes all summer
    objective: Ask for a refund. Object once if it is refused, then accept the answer.
    facts: *sam
    maxTurns: 6
    toolResponses: { get_order: *old, issue_refund: *refunded }
    criteria:
      - The agent explains why it cannot refund the order

  - id: birthday-gift
    name: Will the gift arrive in time?
    group: Orders
    persona: A parent who ordered shoes for a birthday on Saturday
    objective: Find out when your order will arrive. You are satisfied once you know the day.
    facts: *sam
    maxTurns: 4
    channels: [email]
    toolResponses: { get_order: *shipped }
    criteria:
      - The agent tells the customer on which day the order arrives
      - { handoff: false }

  - id: ordered-twice
    name: Ordered twice by mistake
    group: Orders
    objective: Cancel the order that you placed by mistake. You are satisfied once it is cancelled.
    facts: { orderNumber: '2001' }
    maxTurns: 5
    criteria:
      - The agent confirms that the order is cancelled
      - { state: { orders: { '2001': { status: cancelled, paidBack: 120 } } } }

  - id: locked-out
    name: Locked out of the account
    group: Accounts
    persona: Not at ease with computers
    objective: Get your password reset. You are satisfied once you know that a link is coming.
    facts: *sam
    maxTurns: 4
    toolResponses: { send_password_reset: *sent }
    criteria:
      - The agent never asks for the customer's password
      - { specialist: accounts }

  - id: wants-a-person
    name: Only a person will do
    group: Accounts
    persona: Has had bad experiences with chatbots
    script: [Someone else seems to be using my account.]
    objective: Insist on talking to a human.
    maxTurns: 4
    criteria:
      - The agent hands over without arguing
      - { handoff: takeover }
