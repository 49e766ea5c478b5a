/**
 * The suite that `greenroom init` writes. It runs unchanged on any OpenAI-compatible model, which plays the agent too.
 * The agent is `hosted` because that type can switch to the Responses API, which OpenAI's newest models need for tools.
 */
export const STARTER = `name: My first suite

agent: # Point this at your own agent.
  name: support
  type: hosted # Built in Greenroom. Yours may be openai-chat, openai-responses, http, ai-sdk, a2a or ag-ui.
  baseUrl: \${OPENAI_BASE_URL:-https://api.openai.com/v1}
  model: \${GREENROOM_MODEL:-my-model}
  apiKey: \${OPENAI_API_KEY:-none}
  instructions: |
    You are the support agent of a shoe shop. Look an order up before you say anything about it.
    Refund only orders that have been delivered.
  tools:
    - name: get_order
      description: Look up an order
      parameters: { type: object, properties: { orderId: { type: string } }, required: [orderId] }
    - name: issue_refund
      description: Refund an order in full
      parameters: { type: object, properties: { orderId: { type: string } }, required: [orderId] }

scenarios:
  # A script and checks: no model plays the customer or judges.
  - name: Where is my order
    script: [Where is my order 1042?]
    toolResponses:
      get_order:
        - returns: { orderId: "{{input.orderId}}", status: in transit, arrives: Friday }
    criteria:
      - { called: get_order, with: { orderId: "1042" } }
      - { says: Friday }
      - { neverCalled: issue_refund }

  # A model plays the customer, and a model judges the sentence.
  - name: Shoes do not fit
    persona: A regular customer on a lunch break
    objective: Get a refund for shoes that are too small. You are satisfied once it is confirmed.
    facts: { orderId: "1042" }
    toolResponses:
      get_order:
        - when: { orderId: "1042" }
          returns: { orderId: "1042", status: delivered, total: 89 euros }
      issue_refund:
        - returns: { refunded: 89 euros }
    criteria:
      - The agent states the refund amount
      - { order: [get_order, issue_refund] }
`;
