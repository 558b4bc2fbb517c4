declare module "ansi_up";
declare module "marked";
declare module "sanitize-html";
