// Runs after inkjs. Gives the compiled story and the source line of each of its parts, or errors.
function compile(source, file) {
  let result = attempt(source, file);
  if (result.errors) {
    // Only now, since it turns a choice that begins with bracketed kana into a label.
    allowKanaInNames();
    const again = attempt(source, file);
    if (!again.errors || again.errors.length < result.errors.length) result = again;
  }
  return JSON.stringify(result);
}

// As inkle's own compiler does.
function allowKanaInNames() {
  const compiler = new inkjs.Compiler("");
  compiler.Compile();
  const Parser = compiler.parser.constructor;
  const ranges = Parser.ListAllCharacterRanges();
  const Range = ranges[0].constructor;
  const kana = [Range.Define("\u3041", "\u3096"), Range.Define("\u30a0", "\u30fc")];
  Parser.ListAllCharacterRanges = () => [...ranges, ...kana];
}

function attempt(source, file) {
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
      return { story: story.ToJson(), lines };
    }
  } catch (error) {
    if (!errors.length) errors.push(`the compiler failed: ${error.message}`);
  }
  return { errors };
}
