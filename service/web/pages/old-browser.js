// Tells a browser older than Safari 16 so. It is a classic script in old syntax, since such a browser may not run the modules.

(function () {
  var supports = window.CSS && CSS.supports;
  if (supports && CSS.supports("container-type", "inline-size") && CSS.supports("selector(:has(a))") && Array.prototype.findLast) return;
  var notice = document.createElement("p");
  notice.id = "old-browser";
  notice.setAttribute("role", "alert");
  notice.textContent = document.currentScript.getAttribute("data-message");
  document.body.appendChild(notice);
})();
