// Runs after inkjs. Gives the compiled story and the source line of each of its parts, or errors.
function compile(source, file) {
  const errors = [];
  const options = {
    sourceFilename: file,
    errorHandler: (message, severity) => severity === 2 && errors.push(message),
    fileHandler: {
      ResolveInkFilename: (name) => name,
      LoadInkFileContents: (name) => readInclude(name),
    },
  };
  const lines = {};
  function walk(part, path) {
    const from = part.ownDebugMetadata;
    if (from) lines[path.join(".")] = [from.fileName, from.startLineNumber];
    (part.content || []).forEach((child, index) =>
      walk(child, [...path, child.content && child.name ? child.name : index]),
    );
    (part.namedOnlyContent || []).forEach((child, name) => walk(child, [...path, name]));
  }
  try {
    const story = new inkjs.Compiler(source, options).Compile();
    if (!errors.length) {
      walk(story.mainContentContainer, []);
      return JSON.stringify({ story: story.ToJson(), lines });
    }
  } catch (error) {
    if (!errors.length) errors.push(`the compiler failed: ${error.message}`);
  }
  return JSON.stringify({ errors });
}
