-- Quarto adds two remote scripts to any page with HTML output, in case it is a widget. Ours are tables.
function Meta(meta)
  local includes = meta["header-includes"]
  if includes then
    meta["header-includes"] = includes:filter(function(blocks)
      local remote = false
      pandoc.Blocks(blocks):walk({
        RawBlock = function(raw) remote = remote or raw.text:find("cdn.jsdelivr.net", 1, true) end,
      })
      return not remote
    end)
  end
  return meta
end

-- The README stands one folder above the pages that it links to.
function Link(link)
  if quarto.doc.is_format("gfm") and not link.target:match("^%a+:") then
    link.target = "nbs/" .. link.target
  end
  return link
end
