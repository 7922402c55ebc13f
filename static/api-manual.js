// Each operation shows its own schemas. Without a validator, Swagger UI asks no other host for anything.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#manual", validatorUrl: null, defaultModelsExpandDepth: -1 });
