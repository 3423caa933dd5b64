const reference = document.getElementById("reference");

SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  deepLinking: true,
  // Its badge would send the schema's address to another site.
  validatorUrl: null,
  // A signed-in reader can try the /me/ calls with their session.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = reference.dataset.csrfToken;
    return request;
  },
});
