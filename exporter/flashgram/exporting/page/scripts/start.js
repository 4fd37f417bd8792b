Kernel.open()
  .then((kernel) => {
    for (const start of PARTS) start(kernel);
    byId("not-started").hidden = true;
    byId("parts").hidden = false;
  })
  .catch((error) => {
    byId("not-started").textContent = `This page cannot start (${error.message}). Try a newer browser, or a new copy.`;
  });
