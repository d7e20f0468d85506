// By default Swagger UI sends the schema's address to an online validator.
window.SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null, deepLinking: true });
