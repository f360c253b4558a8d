// Starts `zspv lsp` for Zig files, and passes the `zspv.*` settings on to it.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("zspvClient").get("path"), args: ["lsp"] };
  client = new LanguageClient("zspvClient", "zspv", server, {
    documentSelector: [{ scheme: "file", language: "zig" }],
    synchronize: {
      configurationSection: "zspv",
      fileEvents: workspace.createFileSystemWatcher("**/{*.zig,*.zon,zspv.json}"),
    },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
