providers:
  toy: {type: sim}

triggers:
  # The cooldowns are short so that the example is quick. Real ones are longer than a machine takes to start.
  web-load: {model: default, application: web, min: 1, max: 7, step: 2, cooldown: 1s, step-in: 3, cooldown-in: 2s}

tokens:
  # It can fire this one trigger, and do nothing else.
  alerts: {secret: "${ALERTS_TOKEN}", triggers: [web-load]}
