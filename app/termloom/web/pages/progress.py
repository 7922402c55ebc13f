"""How far a project has got."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
