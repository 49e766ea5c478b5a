/** What Standard Webhooks asks for: 24 to 64 bytes in Base64, after a prefix. */
export const WEBHOOK_SECRET = /^whsec_([A-Za-z\d+/]{4}){8,21}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** The saved secret that signs a webhook's messages, if one was given when it was made. */
export const ownSecretName = (webhookId: string): string => `webhook.${webhookId}.secret`;
